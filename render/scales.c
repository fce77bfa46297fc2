#include "render/scales.h"

#include "render/shading/heat.h"
#include "sim/base/color.h"

// Violet through blue and green to yellow. It starts light enough to show against the dark wall.
static const AsColor mist_colors[AS_MIST_SCALE_STEPS] = {
    {112, 48, 208}, {66, 96, 240},  {0, 142, 226},  {0, 174, 186},
    {34, 200, 128}, {138, 214, 58}, {226, 218, 40}, {255, 238, 170}};

static const AsMistScale spray_speeds = {.low = 0.1, .high = 25.6, .unit = "m/s"};

AsColor as_heat_color(double share) {
    return as_color_from_linear(as_heat_light((float)fmin(fmax(share, 0), 1)));
}

AsMistScale as_mist_scale(AsModel model, AsMistColoring coloring) {
    AsMistScale scale = {.low = 10, .high = 160, .unit = "µm"};
    if (coloring == AS_COLOR_BY_SPEED) {
        scale = model == AS_MODEL_SPRAY ? spray_speeds
                                        : (AsMistScale){.low = 8, .high = 128, .unit = "m/s"};
    }
    memcpy(scale.colors, mist_colors, sizeof scale.colors);
    return scale;
}

float as_air_level(float speed) {
    const float level = as_log2(as_max(speed / (float)spray_speeds.low, 1e-3f)) /
                        as_log2((float)(spray_speeds.high / spray_speeds.low));
    return as_clamp(level, AS_STILL_AIR_LEVEL, 1);
}

AsColor as_air_color(double level) {
    const float step =
        as_clamp((float)level * AS_MIST_SCALE_STEPS - 0.5f, 0, AS_MIST_SCALE_STEPS - 1.001f);
    const AsColor *low = &mist_colors[(int)step], *high = low + 1;
    const float share = step - (float)(int)step;
    return (AsColor){(uint8_t)((float)low->r + share * (float)(high->r - low->r)),
                     (uint8_t)((float)low->g + share * (float)(high->g - low->g)),
                     (uint8_t)((float)low->b + share * (float)(high->b - low->b))};
}
