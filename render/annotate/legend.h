// What the picture's false colours mean: the scales of the heat map, the mist and the air.
#pragma once

#include "render/annotate/text.h"

// In the top right corner, for whichever false colours the style has.
void legend_draw(const AsViewStyle *style, AsModel model, AsPicture picture, const AsFont *font);

// The thickness at the place picked, beside the pixel (x, y). Nothing, on the wall.
bool legend_draw_thickness(AsPicture picture, AsSim *sim, const AsPick *pick, int x, int y,
                           const AsFont *font, AsError *error);
