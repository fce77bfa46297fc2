// path = cover: passes over the parts, at one speed.
#pragma once

#include "sim/paths/cover/route.h"
#include "sim/scene/cover/survey.h"

// Passes over all that can be reached. It is an error if there are none, or too many.
bool cover_lay_passes(Passes *passes, const Survey *survey, const Layout *layout,
                      const AsScene *scene, int can, AsError *error);

bool cover_path_make(AsScene *scene, int can, AsError *error);
