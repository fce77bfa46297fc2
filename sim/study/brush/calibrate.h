// --calibrate with a brush profile: what the scene says of the pass, the verdict, and the output.
#pragma once

#include "sim/scene/state.h"
#include "sim/study/brush/profile.h"

// Passes without a distance or a speed get the can's standoff and path_speed.
bool brush_calibrate(const AsScene *scene, int can, BrushProfile *profile, FILE *out,
                     Warnings *warnings, AsError *error);
