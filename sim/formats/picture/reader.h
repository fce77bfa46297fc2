// Reads a PNG or a JPEG of any kind, turned upright as its EXIF orientation says. Colours are taken
// as sRGB.
#pragma once

#include "sim/io/warnings.h"
#include "sim/sim.h"

#include <stdio.h>

// Dark, opaque pixels block paint. The caller frees `blocked`.
bool stencil_read(FILE *stream, const char *file, AsStencil *stencil, AsError *error);
void stencil_check_is_cut(const AsStencil *stencil, const char *file, Warnings *warnings);

// `behind` shows where the picture is transparent. The caller frees `pixels`.
bool photo_read(FILE *stream, const char *file, AsColor behind, AsPhoto *photo, AsError *error);
