// The air that a can drags along: a round jet that the wall turns aside (docs/model.md).
// Positions are in the model's frame, where z points away from the wall.
#pragma once

#include "sim/base/maths.h"

#define AS_JET_SPREAD 0.094f
#define AS_JET_SHARPNESS (AS_JET_SPREAD * AS_JET_SPREAD / 0.82842712f) // A - 1
#define AS_WALL_LAYER (0.445f * AS_JET_SPREAD) // its thickness over the distance from the origin

typedef struct AsJet {
    float strength; // C, m2/s; 0 is no jet
    float nearest;  // closer than this to the singular origin, the jet grows no stronger
} AsJet;

typedef struct AsAir {
    AsVec3 velocity;
    float speed_scale;      // 2 phi: the free jet's speed along the radius, near enough
    float wall_factor;      // f: 0 at the wall, 1 far from it
    float inverse_distance; // from the origin
} AsAir;

// The last two are the parts of `from_origin` and `axis` along the surface's normal.
AS_INLINE AsAir as_jet_air(AsJet jet, AsVec3 axis, AsVec3 from_origin, float height,
                           float radius_up, float axis_up) {
    const float a = 1.0f + AS_JET_SHARPNESS;
    const float distance2 = as_max(as_dot(from_origin, from_origin), jet.nearest * jet.nearest);
    const float inverse_distance = as_rsqrt(distance2);
    const float along = as_dot(from_origin, axis);
    const float cosine = along * inverse_distance;
    const float inverse_q = inverse_distance * as_reciprocal(a - cosine);
    const float phi = jet.strength * (0.5f * AS_JET_SHARPNESS) * inverse_q;

    const float inverse_layer = inverse_distance * (1.0f / AS_WALL_LAYER);
    const float near_wall = as_exp(-height * inverse_layer);
    const float wall_factor = 1.0f - near_wall;
    const float slope = near_wall * inverse_layer;
    const float slope_along_radius = slope * (radius_up - height);
    const float slope_along_axis = slope * (axis_up - height * cosine * inverse_distance);

    const float axial = phi * (wall_factor + slope_along_radius);
    const float radial = phi * (wall_factor * (a * cosine - 1.0f) * inverse_q - slope_along_axis);
    const AsAir air = {as_add_scaled(as_scale(axis, axial), from_origin, radial), 2.0f * phi,
                       wall_factor, inverse_distance};
    return air;
}
