// The air that a can drags along: a round jet that a surface turns aside (docs/model.md).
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

// A point, as the jet sees it.
typedef struct AsJetPlace {
    AsVec3 axis, from_origin;
    float inverse_distance, cosine, inverse_q, phi;
} AsJetPlace;

AS_INLINE AsJetPlace as_place_in_jet(AsJet jet, AsVec3 axis, AsVec3 from_origin) {
    const float distance2 = as_max(as_dot(from_origin, from_origin), jet.nearest * jet.nearest);
    const float inverse_distance = as_rsqrt(distance2);
    const float cosine = as_dot(from_origin, axis) * inverse_distance;
    const float inverse_q = inverse_distance * as_reciprocal(1.0f + AS_JET_SHARPNESS - cosine);
    const AsJetPlace place = {
        axis,   from_origin, inverse_distance,
        cosine, inverse_q,   jet.strength * (0.5f * AS_JET_SHARPNESS) * inverse_q};
    return place;
}

// Landau and Squire's jet, with nothing in its way.
AS_INLINE AsVec3 as_free_jet(AsJetPlace at) {
    const float radial = ((1.0f + AS_JET_SHARPNESS) * at.cosine - 1.0f) * at.inverse_q;
    return as_scale(as_add_scaled(at.axis, at.from_origin, radial), at.phi);
}

// The last two are the parts of `from_origin` and `axis` along the surface's normal.
AS_INLINE AsAir as_turned_jet(AsJetPlace at, float height, float radius_up, float axis_up) {
    const float a = 1.0f + AS_JET_SHARPNESS;
    const float inverse_layer = at.inverse_distance * (1.0f / AS_WALL_LAYER);
    const float near_wall = as_exp(-height * inverse_layer);
    const float wall_factor = 1.0f - near_wall;
    const float slope = near_wall * inverse_layer;
    const float slope_along_radius = slope * (radius_up - height);
    const float slope_along_axis = slope * (axis_up - height * at.cosine * at.inverse_distance);

    const float axial = at.phi * (wall_factor + slope_along_radius);
    const float radial =
        at.phi * (wall_factor * (a * at.cosine - 1.0f) * at.inverse_q - slope_along_axis);
    const AsAir air = {as_add_scaled(as_scale(at.axis, axial), at.from_origin, radial),
                       2.0f * at.phi, wall_factor, at.inverse_distance};
    return air;
}
