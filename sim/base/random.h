// Counter-based random numbers: a function of seed, can, particle number and purpose, with no
// state to store. The mixer takes eight instructions, which matters at one draw a sub-step.
#pragma once

#include "sim/base/maths.h"

// Hashed on the host from the seed, the can and the upper half of the particle number.
typedef struct AsRandomKey {
    uint32_t inner, outer;
} AsRandomKey;

#define AS_RANDOM_STRIDE 0x9e3779b9U // 2^32 over the golden ratio

// One to one; the multipliers are those that Chris Wellons's hash search found to have low bias.
AS_INLINE uint32_t as_mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

// Where a particle's own sequence starts.
AS_INLINE uint32_t as_random_stream(AsRandomKey key, uint32_t low_id) {
    return as_mix(low_id + key.inner) ^ key.outer;
}

AS_INLINE uint32_t as_random_bits(uint32_t stream, uint32_t draw) {
    return as_mix(stream + draw * AS_RANDOM_STRIDE);
}

// Uniform between 0 and 1, and never either.
AS_INLINE float as_random_unit(uint32_t stream, uint32_t draw) {
    return as_float_of(0x3f800000U | as_random_bits(stream, draw) >> 9) - 0.99999994f;
}

// Three uniform numbers of mean 0 and the given deviation: the bits, and two steps of a
// congruential generator from them.
AS_INLINE AsVec3 as_random_gust(uint32_t bits, float deviation) {
    const uint32_t second = bits * 0x93d765ddU;
    const uint32_t third = second * 0x93d765ddU;
    return as_scale(as_vec3((float)(int32_t)bits, (float)(int32_t)second, (float)(int32_t)third),
                    deviation * (1.7320508f / 2147483648.0f));
}
