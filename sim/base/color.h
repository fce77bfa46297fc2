// sRGB to linear light and back.
#pragma once

#include "sim/base/maths.h"
#include "sim/sim.h"

AS_INLINE float as_srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded * (1 / 12.92f)
                               : as_pow((encoded + 0.055f) * (1 / 1.055f), 2.4f);
}

AS_INLINE float as_linear_to_srgb(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * as_pow(linear, 1 / 2.4f) - 0.055f;
}

// For the host.
static inline bool as_color_same(AsColor a, AsColor b) {
    return a.r == b.r && a.g == b.g && a.b == b.b;
}

AsVec3 as_color_to_linear(AsColor color);
AsColor as_color_from_linear(AsVec3 linear);
