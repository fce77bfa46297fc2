// Mixing colours in linear light, and encoding them as pixels.
#pragma once

#include "sim/base/maths.h"

AS_INLINE float as_saturate(float x) {
    return as_clamp(x, 0.0f, 1.0f);
}

AS_INLINE float as_smooth_step(float x) {
    x = as_saturate(x);
    return x * x * (3.0f - 2.0f * x);
}

AS_INLINE AsVec3 as_grey(float level) {
    return as_vec3(level, level, level);
}

AS_INLINE AsVec3 as_lerp(AsVec3 from, AsVec3 to, float share) {
    return as_add_scaled(from, as_sub(to, from), share);
}

// A fit to the sRGB curve in the square root of the light, close enough to give every level back.
AS_INLINE uint32_t as_srgb_level(float linear) {
    linear = as_saturate(linear);
    const float s = as_sqrt(linear);
    const float curve =
        -10.0605f +
        s * (383.0442f + s * (-333.3652f + s * (460.6794f + s * (-356.2064f + s * 111.0209f))));
    const float toe = 255.0f * 12.92f * linear;
    return (uint32_t)(int32_t)((linear < 0.0031308f ? toe : curve) + 0.5f);
}

AS_INLINE uint32_t as_pixel_of(AsVec3 linear) {
    return 0xff000000U | as_srgb_level(linear.x) << 16 | as_srgb_level(linear.y) << 8 |
           as_srgb_level(linear.z);
}
