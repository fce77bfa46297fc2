// What a run's pictures show. A window moves the camera; a screenshot is taken from where it ends.
#pragma once

#include "render/render.h"
#include "sim/scene/state.h"

typedef struct View {
    AsRenderer *renderer; // NULL until one is needed
    AsCamera camera;
    AsViewStyle style; // the false colours shown, without a ring or a hand
} View;

bool view_open(View *view, const AsScene *scene, AsSim *sim, AsError *error); // unless it is open
bool view_draw_screenshot(const View *view, const AsSim *sim, AsError *error);
bool view_write_screenshot(const View *view, const AsSim *sim, FILE *stream, AsError *error);
