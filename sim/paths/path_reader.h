// Reads a can's timed poses from CSV.
#pragma once

#include "sim/io/warnings.h"
#include "sim/sim.h"

#include <stdio.h>

// Sets the can's path and its rolls, which the caller frees. Without direction columns, every row
// takes the can's direction. The stream may come from input_open_bytes.
bool path_read(FILE *stream, const char *file, const AsPaperDef *paper, AsCanDef *can,
               Warnings *warnings, AsError *error);
