#include "render/air/air.h"

#include "render/lens.h"
#include "sim/base/error.h"

#include <stdlib.h>

// The air's light colours would be lost on white paper, and mistaken for paint.
static void dim(AsPicture picture) {
    const size_t count = (size_t)picture.width * (size_t)picture.height;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        picture.pixels[i] = 0xff000000U | (picture.pixels[i] >> 1 & 0x7f7f7fU);
    }
}

bool as_paint_air(AsAirPainter *painter, AsSim *sim, const AsViewStyle *style, AsEasel easel,
                  AsError *error) {
    painter->streaks = painter->streaks ? painter->streaks : as_streaks_create();
    painter->slice = painter->slice ? painter->slice : as_slice_create();
    if (!painter->streaks || !painter->slice) {
        return as_fail(error, AS_FAILED, "out of memory for the view of the air");
    }
    const AsObstacles obstacles = as_obstacles_of(sim);
    if (!style->heat_map && style->coloring == AS_COLOR_BY_PAINT) { // others must match a legend
        dim(easel.picture);
    }
    as_lens_to_cells(easel.lens, 1, easel.to_pixel);
    if (style->air == AS_AIR_VIEW_SLICE) {
        return as_slice_draw(painter->slice, sim, &obstacles, &style->hand, &easel, error);
    }
    if (!as_streaks_follow(painter->streaks, sim, &obstacles, error)) {
        return false;
    }
    as_streaks_draw(painter->streaks, &easel);
    return true;
}

void as_air_painter_destroy(AsAirPainter *painter) {
    free(painter->streaks);
    free(painter->slice);
}
