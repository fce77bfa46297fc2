#include "sim/formats/picture/reader.h"

#include "sim/base/error.h"
#include "sim/formats/picture/jpeg.h"
#include "sim/formats/picture/png.h"
#include "sim/io/input_file.h"
#include "sim/io/origin.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool decode(FILE *stream, Canvas *canvas, AsError *error) {
    const int first = getc(stream);
    if (ferror(stream)) {
        return as_fail(error, AS_BAD_INPUT, "%s", strerror(errno));
    }
    (void)ungetc(first, stream);
    if (first == PNG_FIRST_BYTE) {
        return png_decode(stream, canvas, error);
    }
    return first == JPEG_FIRST_BYTE
               ? jpeg_decode(stream, canvas, error)
               : as_fail(error, AS_BAD_INPUT,
                         "this is not a PNG or a JPEG; export the picture as one");
}

static bool read_picture(FILE *stream, const char *file, Canvas *canvas, AsError *error) {
    if (decode(stream, canvas, error)) {
        return true;
    }
    free(canvas->bytes);
    blame_origin((Origin){file, 0}, error);
    return false;
}

static void store_blocked(const Canvas *canvas, Pixel pixel, uint8_t *to) {
    (void)canvas;
    const int luma_percent = 21 * pixel.r + 72 * pixel.g + 7 * pixel.b;
    *to = pixel.alpha >= 128 && luma_percent < 128 * 100;
}

bool stencil_read(FILE *stream, const char *file, AsStencil *stencil, AsError *error) {
    Canvas canvas = {.store = store_blocked, .pixel_bytes = 1};
    if (!read_picture(stream, file, &canvas, error)) {
        return false;
    }
    *stencil = (AsStencil){canvas.bytes, canvas.width, canvas.height};
    return true;
}

void stencil_check_is_cut(const AsStencil *stencil, const char *file, Warnings *warnings) {
    const bool first = stencil->blocked[0];
    if (!memchr(stencil->blocked, !first, (size_t)stencil->width * (size_t)stencil->height)) {
        warnings_add(warnings, "%.300s blocks %s: dark, opaque pixels are those that block",
                     input_name_to_show(file), first ? "all that it covers" : "nothing");
    }
}

static uint8_t over(int front, int alpha, int behind) {
    return (uint8_t)((front * alpha + behind * (255 - alpha) + 127) / 255);
}

static void store_color(const Canvas *canvas, Pixel pixel, uint8_t *to) {
    to[0] = over(pixel.r, pixel.alpha, canvas->behind.r);
    to[1] = over(pixel.g, pixel.alpha, canvas->behind.g);
    to[2] = over(pixel.b, pixel.alpha, canvas->behind.b);
}

bool photo_read(FILE *stream, const char *file, AsColor behind, AsPhoto *photo, AsError *error) {
    Canvas canvas = {.store = store_color, .pixel_bytes = sizeof(AsColor), .behind = behind};
    if (!read_picture(stream, file, &canvas, error)) {
        return false;
    }
    *photo = (AsPhoto){(const AsColor *)canvas.bytes, canvas.width, canvas.height};
    return true;
}
