// Gives a can the path that its `path` key asks for. The paper and the parts must be in place.
#pragma once

#include "sim/scene/state.h"

bool can_path_make(AsScene *scene, int can, AsError *error);
