// Colours change slowly, so two by two pixels share one. Parts still hide them pixel by pixel.
#include "render/air/wash.h"

#include "render/shading/can.h"
#include "render/shading/wall.h"

enum {
    BLOCKS = 64, // in a strip
    PIXELS = 2 * BLOCKS
};

// Two rows of pixels. A nearness of 0 is not shown.
typedef struct Strip {
    int left, top;
    float nearness[BLOCKS], row[BLOCKS], column[BLOCKS]; // the last two in the lattice
    uint32_t inks[PIXELS];
    float pixel_nearness[PIXELS];
} Strip;

// Tells whether any of the strip is on the slice.
static bool place_strip(Strip *strip, AsWash wash) {
    const float y = (float)(strip->top + 1), first_x = (float)(strip->left + 1);
    const float per_width = 1 / wash.half_width, per_length = 1 / wash.length;
    int shown = 0;
#pragma omp simd reduction(+ : shown)
    for (int i = 0; i < BLOCKS; i++) {
        const float x = first_x + (float)(2 * i);
        const float nearness = as_ramp_at(wash.plane.nearness, x, y);
        const float depth = 1 / as_max(nearness, 1e-20f);
        const float across = as_ramp_at(wash.plane.x_over_depth, x, y) * depth * per_width;
        const float along = as_ramp_at(wash.plane.y_over_depth, x, y) * depth * per_length;
        const float before_wall = nearness - as_max(as_ramp_at(wash.wall_nearness, x, y), 0);
        const bool is_on =
            as_min(as_min(along, 1 - along), as_min(1 - fabsf(across), before_wall)) > 0;
        strip->nearness[i] = is_on ? nearness : 0;
        strip->row[i] = is_on ? along * (AS_WASH_ROWS - 1.001f) : 0;
        strip->column[i] = is_on ? 0.9999f * as_wash_column(across) : 0;
        shown += is_on;
    }
    return shown > 0;
}

static void hide_behind(Strip *strip, const AsCanSprite *can) {
    const AsRect rect = {strip->left, strip->top, strip->left + PIXELS, strip->top + 2};
    const float y = (float)(strip->top + 1), first_x = (float)(strip->left + 1);
    if (as_rects_overlap(rect, can->rect)) {
#pragma omp simd
        for (int i = 0; i < BLOCKS; i++) {
            const float depth = as_enter_body(can, first_x + (float)(2 * i), y);
            strip->nearness[i] = depth * strip->nearness[i] < 1 ? 0 : strip->nearness[i];
        }
    }
    if (as_rects_overlap(rect, can->head) || as_rects_overlap(rect, can->foot)) {
#pragma omp simd
        for (int i = 0; i < BLOCKS; i++) {
            const float depth = as_enter_ends(can, first_x + (float)(2 * i), y);
            strip->nearness[i] = depth * strip->nearness[i] < 1 ? 0 : strip->nearness[i];
        }
    }
}

static void ink_strip(Strip *strip, const float *shades, const uint32_t *inks) {
#pragma omp simd
    for (ptrdiff_t i = 0; i < BLOCKS; i++) {
        const int row = (int)strip->row[i], column = (int)strip->column[i];
        const int first = row * AS_WASH_COLUMNS + column, next = first + AS_WASH_COLUMNS;
        const float shade =
            as_blend_corners(shades[first], shades[first + 1], shades[next], shades[next + 1],
                             strip->column[i] - (float)column, strip->row[i] - (float)row);
        const uint32_t ink = inks[(int)shade];
        strip->inks[2 * i] = strip->inks[2 * i + 1] = strip->nearness[i] > 0 ? ink : 0;
        strip->pixel_nearness[2 * i] = strip->pixel_nearness[2 * i + 1] = strip->nearness[i];
    }
}

static void find_depths(const AsPartDepths *parts, int left, int row, float depths[PIXELS]) {
    for (int i = 0; i < PIXELS; i++) {
        depths[i] = INFINITY;
    }
    const AsRect rect = parts->rect;
    if (as_rects_overlap(rect, (AsRect){left, row, left + PIXELS, row + 1})) {
        const float *cells = parts->depths + (ptrdiff_t)(row / parts->grain) * parts->columns;
        const int end = rect.right < left + PIXELS ? rect.right : left + PIXELS;
        for (int column = rect.left > left ? rect.left : left; column < end; column++) {
            depths[column - left] = cells[parts->grain == 1 ? column : column / parts->grain];
        }
    }
}

static void paint_row(const Strip *strip, const AsEasel *easel, int row, int count) {
    float depths[PIXELS];
    find_depths(&easel->parts, strip->left, row, depths);
    uint32_t *pixels = easel->picture.pixels + (ptrdiff_t)row * easel->picture.width + strip->left;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const uint32_t ink = strip->inks[i];
        const uint32_t cover = depths[i] * strip->pixel_nearness[i] < 1 ? 0 : ink >> 24;
        pixels[i] = as_inked(pixels[i], ink, cover);
    }
}

static void wash_strip(const AsWash *wash, const AsEasel *easel, int left, int top) {
    Strip strip;
    strip.left = left;
    strip.top = top;
    if (!place_strip(&strip, *wash)) {
        return;
    }
    for (const AsCanSprite *can = easel->cans; can < easel->cans + easel->can_count; can++) {
        if (as_hides_air(can)) {
            hide_behind(&strip, can);
        }
    }
    ink_strip(&strip, wash->shades, wash->inks);
    const int count = wash->rect.right - left < PIXELS ? wash->rect.right - left : PIXELS;
    for (int row = top; row < top + 2 && row < wash->rect.bottom; row++) {
        paint_row(&strip, easel, row, count);
    }
}

void AS_FOR_SIMD(as_wash)(const AsWash *wash, const AsEasel *easel) {
#pragma omp parallel for num_threads(easel->threads) schedule(static, 8)
    for (int top = wash->rect.top; top < wash->rect.bottom; top += 2) {
        for (int left = wash->rect.left; left < wash->rect.right; left += PIXELS) {
            wash_strip(wash, easel, left, top);
        }
    }
}
