// The bodies, looked at for many points at once with SIMD. Each lane has a time of its own.
#pragma once

#include "sim/geometry/map/gap_lanes.h"
#include "sim/geometry/motion/sweep.h"

typedef double AsTimeLanes[AS_PADDED_LANES] __attribute__((aligned(64)));

typedef struct AsNearbyLanes {
    AsGapLanes gaps;
    AsVec3Lanes velocity, shift;
    AsFloatLanes calm_s;
} AsNearbyLanes;

AS_INLINE AsNearby as_get_nearby(const AsNearbyLanes *nearby, int lane) {
    return (AsNearby){as_get_gap(&nearby->gaps, lane), as_get_vec3(&nearby->velocity, lane),
                      as_get_vec3(&nearby->shift, lane), nearby->calm_s[lane]};
}

// as_nearby_at, for whole vectors of lanes.
void AS_FOR_SIMD(as_find_nearby)(const AsPartsView *restrict parts, float wall_depth,
                                 const AsVec3Lanes *restrict points, const double *restrict times_s,
                                 AsNearbyLanes *restrict nearby, int padded);

typedef struct AsSweepLanes {
    const AsVec3Lanes *from, *to;
    const double *from_s, *to_s;
} AsSweepLanes;

// Negative for the lanes in which as_first_contact would surely find nothing.
void AS_FOR_SIMD(as_suspect_contacts)(const AsPartsView *restrict parts, AsSweepLanes sweeps,
                                      float *restrict suspicion, int padded);
