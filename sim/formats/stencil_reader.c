#include "sim/formats/stencil_reader.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/origin.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE_BYTES 8

typedef struct Pixel {
    uint8_t r, g, b, alpha;
} Pixel;

typedef struct Decoder {
    png_structp png;
    png_infop info;
    size_t width, height;
    uint8_t *blocked;
    Pixel row[MAX_STENCIL_SIDE];
} Decoder;

static void give_up(png_structp png, const char *reason) {
    as_fail(png_get_error_ptr(png), AS_BAD_INPUT, "the PNG is damaged or cut short: %s", reason);
    png_longjmp(png, 1);
}

// libpng's warnings are about colour profiles and the like, which a stencil has no use for.
static void ignore_warning(png_structp png, const char *warning) {
    (void)png;
    (void)warning;
}

static bool blocks(Pixel pixel) {
    const int luma_percent = 21 * pixel.r + 72 * pixel.g + 7 * pixel.b;
    return pixel.alpha >= 128 && luma_percent < 128 * 100;
}

// Row by row, so that a large picture costs a byte a pixel.
static void read_pixels(Decoder *decoder) {
    png_set_expand(decoder->png);
    png_set_scale_16(decoder->png);
    png_set_gray_to_rgb(decoder->png);
    png_set_add_alpha(decoder->png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(decoder->png);
    png_read_update_info(decoder->png, decoder->info);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < decoder->height; y++) {
            // A pass writes only its own pixels, and leaves the others transparent.
            memset(decoder->row, 0, decoder->width * sizeof(Pixel));
            png_read_row(decoder->png, (png_bytep)decoder->row, NULL);
            for (size_t x = 0; x < decoder->width; x++) {
                decoder->blocked[y * decoder->width + x] |= blocks(decoder->row[x]);
            }
        }
    }
}

static bool decode(Decoder *decoder, FILE *stream, AsError *error) {
    if (setjmp(png_jmpbuf(decoder->png))) {
        return false;
    }
    png_init_io(decoder->png, stream);
    png_set_sig_bytes(decoder->png, SIGNATURE_BYTES);
    png_set_user_limits(decoder->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(decoder->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all metadata
    png_read_info(decoder->png, decoder->info);
    decoder->width = png_get_image_width(decoder->png, decoder->info);
    decoder->height = png_get_image_height(decoder->png, decoder->info);
    if (decoder->width > MAX_STENCIL_SIDE || decoder->height > MAX_STENCIL_SIDE) {
        return as_fail(error, AS_BAD_INPUT,
                       "a stencil of %zu by %zu pixels is over the limit of %d a side",
                       decoder->width, decoder->height, MAX_STENCIL_SIDE);
    }
    decoder->blocked = calloc(decoder->height, decoder->width);
    if (!decoder->blocked) {
        return as_fail(error, AS_BAD_INPUT, "the stencil does not fit in memory");
    }
    read_pixels(decoder);
    return true;
}

static bool read_signature(FILE *stream, AsError *error) {
    png_byte signature[SIGNATURE_BYTES] = {0};
    if (fread(signature, 1, sizeof signature, stream) < sizeof signature && ferror(stream)) {
        return as_fail(error, AS_BAD_INPUT, "%s", strerror(errno));
    }
    return png_sig_cmp(signature, 0, sizeof signature) == 0 ||
           as_fail(error, AS_BAD_INPUT, "this is not a PNG; export the stencil as one");
}

bool stencil_read(FILE *stream, const char *file, AsStencil *stencil, Warnings *warnings,
                  AsError *error) {
    if (!read_signature(stream, error)) {
        return blame_origin((Origin){file, 0}, error);
    }
    Decoder decoder = {
        .png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning)};
    decoder.info = png_create_info_struct(decoder.png);
    const bool ok =
        decoder.info ? decode(&decoder, stream, error) : as_fail(error, AS_FAILED, "out of memory");
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    if (!ok || !decoder.blocked) {
        free(decoder.blocked);
        return blame_origin((Origin){file, 0}, error);
    }
    *stencil = (AsStencil){decoder.blocked, (int)decoder.width, (int)decoder.height};
    if (!memchr(decoder.blocked, !decoder.blocked[0], decoder.width * decoder.height)) {
        warnings_add(warnings, "%.300s blocks %s: dark, opaque pixels are those that block",
                     input_name_to_show(file), decoder.blocked[0] ? "all of the paper" : "nothing");
    }
    return true;
}
