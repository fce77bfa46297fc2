#include "app/window/tools/eyedropper.h"

#include "sim/base/error.h"

#include <math.h>

// Spray and photographs are speckled, so the texel's neighbours count too.
static bool read_paper(AsSim *sim, const AsPick *pick, AsColor *color, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    AsColor colors[AS_MAX_RESOLUTION];
    double r = 0, g = 0, b = 0, count = 0;
    for (int row = pick->row - 1; row <= pick->row + 1; row++) {
        if (row < 0 || row >= info.paper_rows) {
            continue;
        }
        if (!as_sim_read_colors(sim, row, 1, colors, error)) {
            return false;
        }
        for (int column = pick->column - 1; column <= pick->column + 1; column++) {
            if (column >= 0 && column < info.paper_columns) {
                r += colors[column].r;
                g += colors[column].g;
                b += colors[column].b;
                count++;
            }
        }
    }
    *color = (AsColor){(uint8_t)lround(r / count), (uint8_t)lround(g / count),
                       (uint8_t)lround(b / count)};
    return true;
}

bool eyedropper_read(AsSim *sim, const AsPick *pick, AsColor *color, AsError *error) {
    if (pick->on_paper) {
        return read_paper(sim, pick, color, error);
    }
    *color = pick->color;
    return pick->on_part ||
           as_fail(error, AS_BAD_INPUT, "Point at the paper or a part to take its colour");
}
