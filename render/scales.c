#include "render/scales.h"

#include "render/shading/heat.h"
#include "sim/base/color.h"

// Violet through blue and green to yellow. It starts light enough to show against the dark wall.
static const AsColor mist_colors[AS_MIST_SCALE_STEPS] = {
    {112, 48, 208}, {66, 96, 240},  {0, 142, 226},  {0, 174, 186},
    {34, 200, 128}, {138, 214, 58}, {226, 218, 40}, {255, 238, 170}};

AsColor as_heat_color(double share) {
    return as_color_from_linear(as_heat_light((float)fmin(fmax(share, 0), 1)));
}

AsMistScale as_mist_scale(AsModel model, AsMistColoring coloring) {
    AsMistScale scale = {.low = 10, .high = 160, .unit = "µm"};
    if (coloring == AS_COLOR_BY_SPEED) {
        scale = model == AS_MODEL_SPRAY ? (AsMistScale){.low = 0.1, .high = 25.6, .unit = "m/s"}
                                        : (AsMistScale){.low = 8, .high = 128, .unit = "m/s"};
    }
    memcpy(scale.colors, mist_colors, sizeof scale.colors);
    return scale;
}
