// A can's jet and its way, as the host sees them when it sets up the boxes.
#pragma once

#include "sim/air/views.h"
#include "sim/geometry/touch.h"

#define AS_LONGEST_BOX 3.0f // m
// Of a jet whose strength is 1 m2/s, over the air's density.
#define AS_UNIT_THRUST ((float)AS_PI * AS_JET_SPREAD * AS_JET_SPREAD / 1.2426407f)

// The air that a can blows, at one moment.
typedef struct AsBlast {
    AsVec3 origin, axis;
    AsVec3 wide;           // along a fan
    float origin_distance; // behind the nozzle
    AsJet jet;             // that one parcel feels
    float jets;            // so many of those share its thrust
    float fan_reach;       // radians from the axis to the outermost of them
    float cone;            // radians from a jet's axis to the rim of its spray
} AsBlast;

static inline AsVec3 as_nozzle_of(const AsBlast *blast) {
    return as_add_scaled(blast->origin, blast->axis, blast->origin_distance);
}

static inline AsVec3 as_sub_axis(const AsBlast *blast, float angle) {
    const float turns = angle / (2 * (float)AS_PI);
    return as_add_scaled(as_scale(blast->axis, as_cos_turns(turns)), blast->wide,
                         as_sin_turns(turns));
}

// The share of the way that is free of the wall and the parts.
static inline float as_open_share(const AsAirSolve *scene, AsVec3 from, AsVec3 way) {
    const float to_wall = way.z < 0 ? as_clamp((from.z + scene->wall_depth) / -way.z, 0, 1) : 1;
    return as_min(
        to_wall,
        as_first_touch_at(&scene->parts, from, as_add(from, way), as_moment_of_air(scene)).share);
}
