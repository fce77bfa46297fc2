// Where a decoder puts its pixels. Each goes straight to its upright place in its final form, so a
// large picture is never held twice.
#pragma once

#include "sim/sim.h"

#define MAX_PICTURE_SIDE AS_MAX_RESOLUTION

typedef struct Pixel {
    uint8_t r, g, b, alpha;
} Pixel;

typedef struct Canvas {
    void (*store)(const struct Canvas *canvas, Pixel pixel, uint8_t *to);
    int pixel_bytes;
    AsColor behind; // for `store`

    uint8_t *bytes;    // rows top first
    int width, height; // upright
    // Of the file's first pixel, and the steps to its next column and row, in pixels.
    ptrdiff_t origin, column_step, row_step;
} Canvas;

// The sizes are the file's, and `orientation` is EXIF's, from 1 to 8.
bool canvas_open(Canvas *canvas, size_t columns, size_t rows, int orientation, AsError *error);

// Pixels of one of the file's rows, `spacing` columns apart.
void canvas_put(const Canvas *canvas, size_t row, size_t first_column, size_t spacing,
                const Pixel *pixels, size_t count);
