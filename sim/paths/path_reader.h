// Reads a can's path from a table of poses or from G-code.
#pragma once

#include "sim/io/warnings.h"
#include "sim/paths/path_settings.h"

#include <stdio.h>

// Sets the can's path, its rolls and its flows, which the caller frees. Where a table has no
// orientation, every row takes the can's direction. The stream may come from input_open_bytes.
bool path_read(FILE *stream, const char *file, const PathSettings *settings,
               const AsPaperDef *paper, AsCanDef *can, Warnings *warnings, AsError *error);
