#pragma once

#include "sim/formats/picture/canvas.h"

#include <stdio.h>

#define PNG_FIRST_BYTE 0x89

// The caller frees the canvas's bytes, also after a failure.
bool png_decode(FILE *stream, Canvas *canvas, AsError *error);
