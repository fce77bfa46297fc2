#include "sim/base/color.h"

static float decode(uint8_t level) {
    return as_srgb_to_linear((float)level / 255.0f);
}

static uint8_t encode(float linear) {
    return (uint8_t)lrintf(255.0f * as_linear_to_srgb(as_clamp(linear, 0.0f, 1.0f)));
}

AsVec3 as_color_to_linear(AsColor color) {
    return as_vec3(decode(color.r), decode(color.g), decode(color.b));
}

AsColor as_color_from_linear(AsVec3 linear) {
    return (AsColor){encode(linear.x), encode(linear.y), encode(linear.z)};
}
