#pragma once

#include "sim/formats/picture/canvas.h"

#include <stdio.h>

#define JPEG_FIRST_BYTE 0xff

// The caller frees the canvas's bytes, also after a failure.
bool jpeg_decode(FILE *stream, Canvas *canvas, AsError *error);
