// A texel's colour in one word, for drawing: ten bits each of the square root of its linear red,
// green and blue. The root keeps dark shades apart, and is undone by one multiplication.
// The top two bits tell how glossy a part is there.
#pragma once

#include "sim/base/maths.h"

AS_INLINE uint32_t as_swatch_level(float linear) {
    return (uint32_t)(int32_t)(as_sqrt(as_clamp(linear, 0.0f, 1.0f)) * 1023.0f + 0.5f);
}

AS_INLINE uint32_t as_swatch_pack(AsVec3 linear) {
    return as_swatch_level(linear.x) | as_swatch_level(linear.y) << 10 |
           as_swatch_level(linear.z) << 20;
}

AS_INLINE AsVec3 as_swatch_unpack(uint32_t swatch) {
    const AsVec3 root =
        as_vec3((float)(int32_t)(swatch & 1023U), (float)(int32_t)(swatch >> 10 & 1023U),
                (float)(int32_t)(swatch >> 20 & 1023U));
    return as_scale(as_vec3(root.x * root.x, root.y * root.y, root.z * root.z),
                    1.0f / (1023.0f * 1023.0f));
}

// From 0 to 1. `dither`, from 0 to nearly 1, hides the steps.
AS_INLINE uint32_t as_swatch_with_gloss(uint32_t swatch, float gloss, float dither) {
    return swatch | (uint32_t)(int32_t)(3.0f * gloss + dither) << 30;
}

AS_INLINE float as_swatch_gloss(uint32_t swatch) {
    return (float)(int32_t)(swatch >> 30) * (1.0f / 3);
}
