// Mixing colours in linear light, and encoding them as pixels.
#pragma once

#include "sim/base/maths.h"

// as_min and as_max, for a `limit` of 0 or more. Given a constant, gcc turns those into masks and
// blends, and computes what follows twice. It leaves integers alone, and floats sort as their bits.
#ifdef __CUDA_ARCH__

AS_INLINE float as_at_most(float x, float limit) {
    return as_min(x, limit);
}

AS_INLINE float as_at_least(float x, float limit) {
    return as_max(x, limit);
}

#else

AS_INLINE float as_at_most(float x, float limit) {
    const int32_t a = (int32_t)as_bits_of(x);
    const int32_t b = (int32_t)as_bits_of(limit);
    const int32_t least = a < b ? a : b;
    return as_float_of((uint32_t)least);
}

AS_INLINE float as_at_least(float x, float limit) {
    const int32_t a = (int32_t)as_bits_of(x);
    const int32_t b = (int32_t)as_bits_of(limit);
    const int32_t most = a > b ? a : b;
    return as_float_of((uint32_t)most);
}

#endif

AS_INLINE float as_saturate(float x) {
    return as_at_most(as_at_least(x, 0.0f), 1.0f);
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
    const float s = as_sqrt(as_at_least(linear, 0.0031308f));
    const float s2 = s * s;
    const float curve = (-10.0605f + 383.0442f * s) +
                        s2 * ((-333.3652f + 460.6794f * s) + s2 * (-356.2064f + 111.0209f * s));
    const float toe = 255.0f * 12.92f * linear;
    return (uint32_t)(int32_t)(as_at_most(curve, toe) + 0.5f);
}

AS_INLINE uint32_t as_pixel_of(AsVec3 linear) {
    return 0xff000000U | as_srgb_level(linear.x) << 16 | as_srgb_level(linear.y) << 8 |
           as_srgb_level(linear.z);
}
