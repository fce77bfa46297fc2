#include "sim/formats/picture/canvas.h"

#include "sim/base/error.h"

#include <stdlib.h>

bool canvas_open(Canvas *canvas, size_t columns, size_t rows, int orientation, AsError *error) {
    if (columns > MAX_PICTURE_SIDE || rows > MAX_PICTURE_SIDE) {
        return as_fail(error, AS_BAD_INPUT,
                       "a picture of %zu by %zu pixels is over the limit of %d a side", columns,
                       rows, MAX_PICTURE_SIDE);
    }
    const bool is_transposed = orientation >= 5;
    const bool from_right = orientation % 4 >= 2; // 2, 3, 6 and 7
    const bool from_bottom = (orientation - 1) % 4 >= 2;
    canvas->width = (int)(is_transposed ? rows : columns);
    canvas->height = (int)(is_transposed ? columns : rows);
    const ptrdiff_t width = canvas->width;
    const ptrdiff_t across = from_right ? -1 : 1, down = from_bottom ? -width : width;
    canvas->origin =
        (from_right ? width - 1 : 0) + (from_bottom ? width * (canvas->height - 1) : 0);
    canvas->column_step = is_transposed ? down : across;
    canvas->row_step = is_transposed ? across : down;
    canvas->bytes = calloc(columns * rows, (size_t)canvas->pixel_bytes);
    return canvas->bytes || as_fail(error, AS_BAD_INPUT, "the picture does not fit in memory");
}

void canvas_put(const Canvas *canvas, size_t row, size_t first_column, size_t spacing,
                const Pixel *pixels, size_t count) {
    const ptrdiff_t start = canvas->origin + (ptrdiff_t)row * canvas->row_step;
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t at = start + (ptrdiff_t)(first_column + i * spacing) * canvas->column_step;
        canvas->store(canvas, pixels[i], canvas->bytes + at * canvas->pixel_bytes);
    }
}
