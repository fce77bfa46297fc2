// Warnings about settings that have no effect, or that stretch the model.
#pragma once

#include "sim/scene/state.h"

void warnings_check_scene(Warnings *warnings, const AsScene *scene);
