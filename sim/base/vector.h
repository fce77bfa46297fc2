// Double-precision vectors, for the host's side of the geometry.
#pragma once

#include "sim/base/maths.h"
#include "sim/sim.h"

static inline bool as_vector_same(AsVector a, AsVector b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline double as_vector_dot(AsVector a, AsVector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double as_vector_length(AsVector v) {
    return hypot(hypot(v.x, v.y), v.z);
}

// a * a_share + b * b_share
static inline AsVector as_vector_mix(AsVector a, double a_share, AsVector b, double b_share) {
    return (AsVector){a.x * a_share + b.x * b_share, a.y * a_share + b.y * b_share,
                      a.z * a_share + b.z * b_share};
}

static inline AsVector as_vector_sub(AsVector a, AsVector b) {
    return as_vector_mix(a, 1, b, -1);
}

static inline AsVector as_vector_min(AsVector a, AsVector b) {
    return (AsVector){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static inline AsVector as_vector_max(AsVector a, AsVector b) {
    return (AsVector){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

// 0, 1 and 2 are x, y and z.
static inline AsVector as_axis(int axis) {
    return (AsVector){axis == 0, axis == 1, axis == 2};
}

static inline int as_nearest_axis(AsVector v) {
    if (fabs(v.x) >= fmax(fabs(v.y), fabs(v.z))) {
        return 0;
    }
    return fabs(v.y) >= fabs(v.z) ? 1 : 2;
}

static inline AsVector as_vector_cross(AsVector a, AsVector b) {
    return (AsVector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// `otherwise` stands in for a zero vector.
static inline AsVector as_vector_unit(AsVector v, AsVector otherwise) {
    const double length = as_vector_length(v);
    return length > 0 ? (AsVector){v.x / length, v.y / length, v.z / length} : otherwise;
}

// From one unit vector towards another at a steady rate, which mixing the two would not give.
static inline AsVector as_vector_turn(AsVector from, AsVector to, double share) {
    const double sine = as_vector_length(as_vector_cross(from, to));
    if (sine < 1e-9) {
        return share < 1 ? from : to;
    }
    const double angle = atan2(sine, as_vector_dot(from, to));
    return as_vector_mix(from, sin((1 - share) * angle) / sine, to, sin(share * angle) / sine);
}

static inline AsVec3 as_narrow(AsVector v) {
    return as_vec3((float)v.x, (float)v.y, (float)v.z);
}

static inline AsVector as_widen(AsVec3 v) {
    return (AsVector){v.x, v.y, v.z};
}

// An origin and three perpendicular unit axes, in the world.
typedef struct AsBasis {
    AsVector origin, x, y, z;
} AsBasis;

static inline AsVector as_direction_in(const AsBasis *basis, AsVector world) {
    return (AsVector){as_vector_dot(world, basis->x), as_vector_dot(world, basis->y),
                      as_vector_dot(world, basis->z)};
}

static inline AsVector as_point_in(const AsBasis *basis, AsVector world) {
    return as_direction_in(basis, as_vector_sub(world, basis->origin));
}

static inline AsVector as_direction_from(const AsBasis *basis, AsVec3 local) {
    return as_vector_mix(as_vector_mix(basis->x, local.x, basis->y, local.y), 1, basis->z, local.z);
}

static inline AsVector as_point_from(const AsBasis *basis, AsVec3 local) {
    return as_vector_mix(basis->origin, 1, as_direction_from(basis, local), 1);
}
