#include "sim/film/pictures.h"

#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/swatch.h"
#include "sim/def/stencil_place.h"

#include <stdlib.h>

static uint64_t fingerprint_of(const void *pixels, int width, int height, size_t pixel_bytes) {
    uint64_t hash = AS_EMPTY_HASH + (uint64_t)width;
    as_hash_bytes(&hash, pixels, (size_t)width * (size_t)height * pixel_bytes);
    return hash;
}

// Takes over `texels`, which may be NULL for want of memory.
static bool upload(AsDevice *device, AsBuffer *buffer, void *texels, size_t bytes, AsError *error) {
    const bool done = (texels || as_fail(error, AS_BAD_INPUT, "out of memory for a picture")) &&
                      as_buffer_create(device, buffer, AS_BUFFER_RESIDENT, bytes, error) &&
                      as_buffer_write(device, buffer, 0, bytes, texels, error);
    free(texels);
    return done;
}

static AsCard card_at(const AsStencilPlace *place) {
    double middle[2], right[2], up[2];
    as_point_on_stencil(place, 0, 0, middle);
    as_point_on_stencil(place, 1, 0, right);
    as_point_on_stencil(place, 0, 1, up);
    AsVec3 to_grid[2];
    for (int axis = 0; axis < 2; axis++) {
        const AsVector shares = {right[axis] - middle[axis], up[axis] - middle[axis], middle[axis]};
        to_grid[axis] = as_scale(as_narrow(shares), AS_CARD_SIDE);
    }
    return (AsCard){.to_column = to_grid[0], .to_row = to_grid[1]};
}

// A place on the border of two pixels is in the second, however it was rounded.
static size_t pixel_at(double share, int pixels) {
    const size_t pixel = (size_t)(share * pixels + 1e-6);
    return pixel < (size_t)pixels ? pixel : (size_t)pixels - 1;
}

// Each texel takes the pixel under its middle.
static uint8_t *mask_of(const AsPaper *paper, const AsPaperDef *def, const AsStencilPlace *place,
                        int threads) {
    const AsStencil *stencil = &def->stencil;
    uint8_t *mask = malloc(as_paper_first_cell(paper));
    const int rows = mask ? paper->rows : 0;
#pragma omp parallel for num_threads(threads)
    for (int row = 0; row < rows; row++) {
        const double up = (0.5 - (row + 0.5) / paper->rows) * def->height;
        for (int column = 0; column < paper->columns; column++) {
            const double right = ((column + 0.5) / paper->columns - 0.5) * def->width;
            double at[2];
            mask[(size_t)row * (size_t)paper->columns + (size_t)column] =
                as_point_on_stencil(place, right, up, at) &&
                stencil->blocked[pixel_at(at[1], stencil->height) * (size_t)stencil->width +
                                 pixel_at(at[0], stencil->width)];
        }
    }
    return mask;
}

bool as_cut_stencil(AsPaper *paper, AsDevice *device, const AsPaperDef *def, AsError *error) {
    const AsStencil *picture = &def->stencil;
    AsCutStencil *stencil = &paper->stencil;
    *stencil = (AsCutStencil){.picture = stencil->picture};
    if (!picture->blocked) {
        return true;
    }
    const AsStencilPlace place = as_stencil_place(def);
    stencil->picture = stencil->cut =
        fingerprint_of(picture->blocked, picture->width, picture->height, 1);
    as_hash_words(&stencil->cut, &place, sizeof place);
    stencil->card = card_at(&place);
    stencil->card.first_cell = paper->first_card_span * AS_TEXELS_PER_SPAN;
    stencil->card_gain =
        (float)(pow(AS_CARD_SIDE * paper->texel_size, 2) / (place.size[0] * place.size[1]));
    return upload(device, &stencil->mask, mask_of(paper, def, &place, device->threads),
                  as_paper_first_cell(paper), error);
}

uint64_t as_photo_fingerprint(const AsPhoto *photo) {
    return photo->pixels
               ? fingerprint_of(photo->pixels, photo->width, photo->height, sizeof(AsColor))
               : 0;
}

// The pixels along one axis that lie under a texel: a window of a texel, or of a pixel if that is
// wider, which then blends them.
typedef struct Window {
    double begin, end;
} Window;

static Window window_at(int texel, int texels, int pixels, double pixels_per_texel) {
    const double middle = 0.5 * pixels + (texel + 0.5 - 0.5 * texels) * pixels_per_texel;
    const double half = 0.5 * fmax(pixels_per_texel, 1);
    return (Window){fmax(middle - half, 0), fmin(middle + half, pixels)};
}

static float overlap(Window window, int pixel) {
    const double begin = window.begin > pixel ? window.begin : pixel;
    return (float)((window.end < pixel + 1 ? window.end : pixel + 1) - begin);
}

static uint32_t mean_swatch(const AsPhoto *photo, const float linear[256], Window across,
                            Window down) {
    AsVec3 sum = {0};
    for (int y = (int)down.begin; y < down.end; y++) {
        for (int x = (int)across.begin; x < across.end; x++) {
            const AsColor pixel = photo->pixels[(size_t)y * (size_t)photo->width + (size_t)x];
            sum = as_add_scaled(sum, as_vec3(linear[pixel.r], linear[pixel.g], linear[pixel.b]),
                                overlap(across, x) * overlap(down, y));
        }
    }
    const double area = (across.end - across.begin) * (down.end - down.begin);
    return as_swatch_pack(as_scale(sum, (float)(1 / area)));
}

bool as_print_photo(AsPaper *paper, AsDevice *device, const AsPhoto *photo, AsError *error) {
    paper->photo_fingerprint = as_photo_fingerprint(photo);
    if (!photo->pixels) {
        return true;
    }
    float linear[256];
    for (int level = 0; level < 256; level++) {
        linear[level] = as_color_to_linear((AsColor){.r = (uint8_t)level}).x;
    }
    const double scale =
        fmin((double)photo->width / paper->columns, (double)photo->height / paper->rows);
    const size_t bytes = as_paper_first_cell(paper) * sizeof(uint32_t);
    uint32_t *swatches = malloc(bytes);
    const int rows = swatches ? paper->rows : 0;
#pragma omp parallel for num_threads(device->threads)
    for (int row = 0; row < rows; row++) {
        const Window down = window_at(row, paper->rows, photo->height, scale);
        for (int column = 0; column < paper->columns; column++) {
            swatches[(size_t)row * (size_t)paper->columns + (size_t)column] = mean_swatch(
                photo, linear, window_at(column, paper->columns, photo->width, scale), down);
        }
    }
    return upload(device, &paper->photo, swatches, bytes, error);
}
