#include "render/encode/png_writer.h"

#include "sim/base/error.h"

#include <assert.h>
#include <png.h>
#include <stdlib.h>

static_assert(sizeof(AsColor) == 3, "colours go to libpng as packed RGB");

static AsColor *allocate_colors(int width, int height, AsError *error) {
    AsColor *colors = malloc((size_t)width * (size_t)height * sizeof *colors);
    if (!colors) {
        as_fail(error, AS_FAILED, "no memory for a picture of %d by %d", width, height);
    }
    return colors;
}

bool write_png(const AsColor *colors, int width, int height, FILE *stream, AsError *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&image, stream, 0, colors, 0, NULL) || ferror(stream) ||
           as_fail(error, AS_FAILED, "cannot encode a PNG: %s", image.message);
}

bool write_paper_png(AsSim *sim, FILE *stream, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    AsColor *colors = allocate_colors(info.paper_columns, info.paper_rows, error);
    bool ok = colors && as_sim_read_colors(sim, 0, info.paper_rows, colors, error) &&
              write_png(colors, info.paper_columns, info.paper_rows, stream, error);
    free(colors);
    return ok;
}

AsColor *picture_colors(AsPicture picture, AsError *error) {
    AsColor *colors = allocate_colors(picture.width, picture.height, error);
    for (size_t i = 0; colors && i < (size_t)picture.width * (size_t)picture.height; i++) {
        const uint32_t pixel = picture.pixels[i];
        colors[i] = (AsColor){(uint8_t)(pixel >> 16), (uint8_t)(pixel >> 8), (uint8_t)pixel};
    }
    return colors;
}

bool write_picture_png(AsPicture picture, FILE *stream, AsError *error) {
    AsColor *colors = picture_colors(picture, error);
    const bool ok = colors && write_png(colors, picture.width, picture.height, stream, error);
    free(colors);
    return ok;
}
