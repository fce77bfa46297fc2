// Places the cans and their shadows on the picture.
#pragma once

#include "render/lens.h"

// How many times life size cans are drawn, so that they show in a scene tens of metres across.
float as_can_magnification(AsModel model, double paper_width, double paper_height);

// The way that a can stands, as far as its direction allows.
vec3s as_can_up(AsModel model, vec3s paper_up);

// Fills in a sprite for each can that is shown, farthest first, and returns how many.
int as_place_cans(const AsSim *sim, const AsViewStyle *style, const AsLens *lens,
                  AsCanSprite *sprites);
