// Reads a stencil from a PNG of any kind: dark, opaque pixels block paint.
#pragma once

#include "sim/io/warnings.h"
#include "sim/sim.h"

#include <stdio.h>

#define MAX_STENCIL_SIDE AS_MAX_RESOLUTION

// The caller frees the stencil's `blocked`.
bool stencil_read(FILE *stream, const char *file, AsStencil *stencil, Warnings *warnings,
                  AsError *error);
