// The mean air that a parcel meets (docs/model.md). It is the sum of its can's jet and the wind,
// each turned aside by the nearest surface, and of what the solved air has to add.
#pragma once

#include "sim/air/jet.h"
#include "sim/geometry/motion/instant.h"

// A surface, as the wind sees it.
typedef struct AsObstacle {
    AsVec3 middle; // where the wind divides
    float reach;   // at this height, it blows at the surface with three quarters of its speed
} AsObstacle;

#define AS_REACH_PER_DIAGONAL 0.3f

typedef struct AsAtmosphere {
    AsVec3 gravity;
    AsVec3 wind;
    AsVec3 drift; // of the jets' origins: the wind, unless solved air bends them
    AsObstacle wall;
    float turbulence;
    float stokes_time; // s for each kg/m3 and um2: 1e-12 / (18 viscosity)
    float reynolds;    // for each um and m/s
} AsAtmosphere;

// What solved air makes of the closed form at a point.
typedef struct AsCorrection {
    AsVec3 added;
    float jet_share;
    float stir; // added to the square of the speed that scales gusts
} AsCorrection;

AS_INLINE AsCorrection as_no_correction(void) {
    const AsCorrection none = {{0.0f, 0.0f, 0.0f}, 1.0f, 0.0f};
    return none;
}

// Over the bare wall, where z is the height and the wind blows along it.
AS_INLINE AsAir as_air_over_wall(const AsAtmosphere *atmosphere, AsJetPlace at, float height) {
    AsAir air = as_turned_jet(at, height, at.from_origin.z, at.axis.z);
    air.velocity.x += atmosphere->wind.x;
    air.velocity.y += atmosphere->wind.y;
    return air;
}

// Potential flow round a rod, where `nearness` is its radius over the distance from its axis. A
// flat surface has no `speed_up`, and a rod 1.
AS_INLINE AsVec3 as_flow_round(AsVec3 stream, AsVec3 normal, float nearness, float speed_up) {
    const float turned = nearness * nearness;
    return as_add_scaled(as_scale(stream, 1.0f + speed_up * turned), normal,
                         -(1.0f + speed_up) * turned * as_dot(stream, normal));
}

AS_INLINE bool as_is_windy(const AsAtmosphere *atmosphere) {
    return as_dot(atmosphere->wind, atmosphere->wind) > 0.0f;
}

AS_INLINE AsObstacle as_obstacle_at(const AsAtmosphere *atmosphere, const AsPartsView *parts,
                                    AsGap gap) {
    if (as_part_at(gap) == AS_NOWHERE) {
        return atmosphere->wall;
    }
    const AsPart *part = &parts->parts[as_part_at(gap)];
    const AsObstacle obstacle = {as_middle_of_part(part),
                                 AS_REACH_PER_DIAGONAL * as_length(as_sub(part->high, part->low))};
    return obstacle;
}

// What blows at a surface flows off along it, away from its middle. Without that outflow, mist
// would gather there.
AS_INLINE AsVec3 as_wind_round(AsObstacle obstacle, AsVec3 wind, AsVec3 point, AsGap gap) {
    const float reach = as_min(obstacle.reach, as_feature_size(gap));
    const float nearness = reach * as_reciprocal(reach + gap.height);
    const AsVec3 offset = as_sub(point, obstacle.middle);
    const AsVec3 outwards = as_add_scaled(offset, gap.normal, -as_dot(offset, gap.normal));
    const float outflow = -as_dot(wind, gap.normal) * nearness * nearness * nearness *
                          as_reciprocal(as_max(obstacle.reach, 0.25f * as_length(outwards)));
    return as_add_scaled(
        as_flow_round(wind, gap.normal, nearness, 1.0f - reach * as_reciprocal(obstacle.reach)),
        outwards, outflow);
}

AS_INLINE AsVec3 as_wind_at(const AsAtmosphere *atmosphere, const AsPartsView *parts, AsVec3 point,
                            AsGap gap) {
    return as_wind_round(as_obstacle_at(atmosphere, parts, gap), atmosphere->wind, point, gap);
}

// Air slips along a surface, so only the surface's motion along its normal moves it.
AS_INLINE AsVec3 as_push_of(const AsNearby *nearby) {
    return as_scale(nearby->gap.normal, as_dot(nearby->velocity, nearby->gap.normal));
}

// The wind near a surface that may move. To that surface, its own motion is a head wind.
AS_INLINE AsVec3 as_wind_by(const AsAtmosphere *atmosphere, AsObstacle at_rest, AsVec3 point,
                            const AsNearby *nearby) {
    const AsVec3 push = as_push_of(nearby);
    return as_add(push, as_wind_round(at_rest, as_sub(atmosphere->wind, push),
                                      as_sub(point, nearby->shift), nearby->gap));
}

// 1 for a surface that turns the whole jet, and 0 for one that is thinner than the jet's layer.
AS_INLINE float as_bluffness(float feature_size, float layer) {
    return as_clamp(feature_size * as_reciprocal(layer) - 1.0f, 0.0f, 1.0f);
}

// Without the wind. A bluff surface turns the jet as the wall does. What is left, and what is
// added, flows round the surface in a layer no thicker than that is wide.
AS_INLINE AsAir as_air_near_surface(AsJetPlace at, AsGap gap, AsCorrection solved) {
    AsAir air = as_turned_jet(at, gap.height, as_dot(at.from_origin, gap.normal),
                              as_dot(at.axis, gap.normal));
    const float layer = AS_WALL_LAYER * as_reciprocal(at.inverse_distance);
    const float size = as_feature_size(gap);
    const float bluff = as_bluffness(size, layer);
    const float reach = as_min(size, layer);
    const float nearness = reach * as_reciprocal(reach + gap.height);
    const AsVec3 stream =
        as_add_scaled(solved.added, as_free_jet(at), (1.0f - bluff) * solved.jet_share);
    air.velocity = as_add_scaled(as_flow_round(stream, gap.normal, nearness, 1.0f - bluff),
                                 air.velocity, bluff * solved.jet_share);
    air.wall_factor = bluff * air.wall_factor + (1.0f - bluff) * (1.0f - nearness * nearness);
    air.speed_scale = as_sqrt(air.speed_scale * air.speed_scale * solved.jet_share + solved.stir);
    return air;
}
