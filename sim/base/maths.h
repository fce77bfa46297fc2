// Float maths for code that both gcc's vectoriser and nvcc compile.
// The CPU versions use only correctly rounded operations, so every instruction set gives the same
// bits. The GPU versions are its hardware approximations.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define AS_INLINE static __host__ __device__ __forceinline__
#define AS_UNROLLED
#else
#define AS_INLINE static inline __attribute__((always_inline, unused))
#define AS_UNROLLED _Pragma("GCC unroll 8") // a short loop, so that one round it can use SIMD
#endif

#define AS_PI 3.14159265358979323846
#define AS_LOG2_E 1.44269504f
#define AS_LN_2 0.693147181f

AS_INLINE uint32_t as_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

AS_INLINE float as_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#ifdef __CUDA_ARCH__

#define AS_HARDWARE_FUNCTION(name, instruction)                                                    \
    AS_INLINE float name(float x) {                                                                \
        float result;                                                                              \
        asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));                        \
        return result;                                                                             \
    }
AS_HARDWARE_FUNCTION(as_reciprocal, "rcp")
AS_HARDWARE_FUNCTION(as_sqrt, "sqrt")
AS_HARDWARE_FUNCTION(as_rsqrt, "rsqrt")
AS_HARDWARE_FUNCTION(as_exp2, "ex2")
AS_HARDWARE_FUNCTION(as_log2, "lg2")

AS_INLINE float as_min(float a, float b) {
    return fminf(a, b);
}

AS_INLINE float as_max(float a, float b) {
    return fmaxf(a, b);
}

AS_INLINE uint32_t as_with_low_byte(uint32_t word, uint32_t byte) {
    return __byte_perm(word, byte, 0x3214);
}

AS_INLINE float as_sin_turns(float turns) {
    return __sinf((float)(2 * AS_PI) * (turns - rintf(turns)));
}

#else

// Calling fminf or fmaxf would keep a loop scalar. A NaN in `a` gives `b`.
AS_INLINE float as_min(float a, float b) {
    return a < b ? a : b;
}

AS_INLINE float as_max(float a, float b) {
    return a > b ? a : b;
}

AS_INLINE float as_reciprocal(float x) {
    return 1.0f / x;
}

AS_INLINE float as_sqrt(float x) {
    return sqrtf(x);
}

AS_INLINE float as_rsqrt(float x) {
    return 1.0f / sqrtf(x);
}

AS_INLINE uint32_t as_with_low_byte(uint32_t word, uint32_t byte) {
    return (word & ~255U) | (byte & 255U);
}

// Adding this rounds a small float to a whole number, and leaves that number in the low bits.
#define AS_ROUNDER 12582912.0f

// For x below 128. It stops falling at 2^-60, so that products stay clear of slow subnormals.
AS_INLINE float as_exp2(float x) {
    x = as_max(x, -60.0f);
    const float rounded = x + AS_ROUNDER;
    const float f = x - (rounded - AS_ROUNDER);
    const float series =
        1.0f +
        f * (0.69314698f +
             f * (0.24022242f + f * (0.055507337f + f * (0.0096715129f + f * 0.0013264727f))));
    return as_float_of(as_bits_of(series) + (as_bits_of(rounded) << 23));
}

// For x of 0 or more; 0 gives -127.
AS_INLINE float as_log2(float x) {
    const uint32_t sqrt_half = 0x3f3504f3U;
    const uint32_t shifted = as_bits_of(x) + (0x3f800000U - sqrt_half);
    const float mantissa = as_float_of((shifted & 0x007fffffU) + sqrt_half);
    const float s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const float s2 = s * s;
    return (float)((int32_t)(shifted >> 23) - 127) +
           s * (2.8853913f + s2 * (0.96147063f + s2 * 0.59897388f));
}

// sin(2 pi turns)
AS_INLINE float as_sin_turns(float turns) {
    const float wrapped = turns - ((turns + AS_ROUNDER) - AS_ROUNDER);
    const float t = as_max(as_min(wrapped, 0.5f - wrapped), -0.5f - wrapped);
    const float t2 = t * t;
    return t * (6.2831852f +
                t2 * (-41.341655f + t2 * (81.601004f + t2 * (-76.549782f + t2 * 39.536706f))));
}

#endif

AS_INLINE float as_cos_turns(float turns) {
    return as_sin_turns(0.25f - turns);
}

AS_INLINE float as_clamp(float x, float low, float high) {
    return as_min(as_max(x, low), high);
}

AS_INLINE float as_exp(float x) {
    return as_exp2(x * AS_LOG2_E);
}

AS_INLINE float as_pow(float base, float exponent) {
    return as_exp2(exponent * as_log2(base));
}

// Within 4 %, for an exponent from 0 to 1. A float's bits are nearly its logarithm.
AS_INLINE float as_rough_pow(float base, float exponent) {
    const uint32_t one = 0x3f7a3beaU; // a little less, which centres the error
    const uint32_t share = (uint32_t)(1024 * exponent + 0.5f);
    return as_float_of((as_bits_of(base) >> 10) * share + (one >> 10) * (1024 - share));
}

// 1 - exp(-x), without the cancellation at small x.
AS_INLINE float as_one_minus_exp(float x) {
    const float series = x * (1.0f + x * (-0.5f + x * (1.0f / 6 - x * (1.0f / 24))));
    const float direct = 1.0f - as_exp(-x);
    return x < 0.1f ? series : direct;
}

typedef struct AsVec3 {
    float x, y, z;
} AsVec3;

AS_INLINE AsVec3 as_vec3(float x, float y, float z) {
    const AsVec3 v = {x, y, z};
    return v;
}

AS_INLINE AsVec3 as_add(AsVec3 a, AsVec3 b) {
    return as_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

AS_INLINE AsVec3 as_sub(AsVec3 a, AsVec3 b) {
    return as_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

AS_INLINE AsVec3 as_scale(AsVec3 v, float factor) {
    return as_vec3(v.x * factor, v.y * factor, v.z * factor);
}

// a + b * factor
AS_INLINE AsVec3 as_add_scaled(AsVec3 a, AsVec3 b, float factor) {
    return as_vec3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

AS_INLINE AsVec3 as_choose(bool first, AsVec3 a, AsVec3 b) {
    return as_vec3(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);
}

AS_INLINE float as_dot(AsVec3 a, AsVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

AS_INLINE AsVec3 as_cross(AsVec3 a, AsVec3 b) {
    return as_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

AS_INLINE float as_length(AsVec3 v) {
    return as_sqrt(as_dot(v, v));
}

AS_INLINE AsVec3 as_normalize(AsVec3 v) {
    return as_scale(v, as_rsqrt(as_dot(v, v)));
}

// A unit vector at right angles to another.
AS_INLINE AsVec3 as_square_to(AsVec3 unit) {
    const bool level = unit.y * unit.y < 0.5f;
    return as_normalize(as_cross(unit, as_vec3(level ? 0.0f : 1.0f, level ? 1.0f : 0.0f, 0.0f)));
}
