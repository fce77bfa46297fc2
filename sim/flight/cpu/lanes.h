// A tile of parcels laid out for SIMD: one array for each field, one lane for each parcel.
#pragma once

#include "sim/base/lanes.h"
#include "sim/flight/launch.h"

_Static_assert(AS_CPU_TILE_SIZE == AS_MOST_LANES, "a lane for each parcel of a tile");

typedef struct AsParcelLanes {
    AsVec3Lanes position, velocity, gust, origin, axis;
    AsFloatLanes diameter2, time_left, core2, core_mass;
    AsWordLanes noise;
} AsParcelLanes;

AS_INLINE AsParcel as_get_parcel(const AsParcelLanes *lanes, int lane) {
    return (AsParcel){
        .position = as_get_vec3(&lanes->position, lane),
        .velocity = as_get_vec3(&lanes->velocity, lane),
        .gust = as_get_vec3(&lanes->gust, lane),
        .diameter2 = lanes->diameter2[lane],
        .time_left = lanes->time_left[lane],
        .noise = lanes->noise[lane],
        .origin = as_get_vec3(&lanes->origin, lane),
        .axis = as_get_vec3(&lanes->axis, lane),
        .core2 = lanes->core2[lane],
        .core_mass = lanes->core_mass[lane],
    };
}

// The fields that outlast the frame.
AS_INLINE void as_set_outcome(AsParcelLanes *lanes, int lane, const AsParcel *parcel) {
    as_set_vec3(&lanes->position, lane, parcel->position);
    as_set_vec3(&lanes->velocity, lane, parcel->velocity);
    as_set_vec3(&lanes->gust, lane, parcel->gust);
    lanes->diameter2[lane] = parcel->diameter2;
    lanes->time_left[lane] = parcel->time_left;
}

AS_INLINE void as_set_parcel(AsParcelLanes *lanes, int lane, const AsParcel *parcel) {
    as_set_outcome(lanes, lane, parcel);
    lanes->noise[lane] = parcel->noise;
    as_set_vec3(&lanes->origin, lane, parcel->origin);
    as_set_vec3(&lanes->axis, lane, parcel->axis);
    lanes->core2[lane] = parcel->core2;
    lanes->core_mass[lane] = parcel->core_mass;
}
