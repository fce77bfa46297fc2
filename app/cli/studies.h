// --sweep and --calibrate: prints what the study says.
#pragma once

#include "app/cli/options.h"

// An interrupt ends a sweep early, and is not a failure.
bool study_print(const Options *options, AsSceneSource source, AsError *error);
