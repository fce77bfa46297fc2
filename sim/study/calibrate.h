// --calibrate: reads the measurements, fits the can, and prints the outcome.
#pragma once

#include "sim/scene/state.h"

#include <stdio.h>

// `can_name` may be NULL if the scene has one can. What goes to `out` is a valid config.
bool calibrate(const AsScene *scene, const char *can_name, const char *file, FILE *out,
               Warnings *warnings, AsError *error);
