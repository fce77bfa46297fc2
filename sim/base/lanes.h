// Arrays for SIMD loops: one for each field, with one lane for each element.
#pragma once

#include "sim/base/maths.h"

#define AS_MOST_LANES 256
#define AS_LANES_PER_VECTOR 16 // of the widest instruction set

// The padding keeps one lane's fields out of one set of the cache, which holds only eight lines.
#define AS_PADDED_LANES (AS_MOST_LANES + AS_LANES_PER_VECTOR)
typedef float AsFloatLanes[AS_PADDED_LANES] __attribute__((aligned(64)));
typedef uint32_t AsWordLanes[AS_PADDED_LANES] __attribute__((aligned(64)));

typedef struct AsVec3Lanes {
    AsFloatLanes x, y, z;
} AsVec3Lanes;

// Loops run over whole vectors: a scalar remainder would cost as much as ten of them.
AS_INLINE int as_whole_vectors(int lanes) {
    return (lanes + AS_LANES_PER_VECTOR - 1) & -AS_LANES_PER_VECTOR;
}

AS_INLINE AsVec3 as_get_vec3(const AsVec3Lanes *lanes, int lane) {
    return as_vec3(lanes->x[lane], lanes->y[lane], lanes->z[lane]);
}

AS_INLINE void as_set_vec3(AsVec3Lanes *lanes, int lane, AsVec3 value) {
    lanes->x[lane] = value.x;
    lanes->y[lane] = value.y;
    lanes->z[lane] = value.z;
}
