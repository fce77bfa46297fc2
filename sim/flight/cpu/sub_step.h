// One sub-step of a tile of parcels.
#pragma once

#include "sim/flight/cpu/lanes.h"

// Copies, so that the compiler knows that no store changes them.
typedef struct AsTileConstants {
    AsFlight flight;
    AsBatch batch;
    AsPaint paint;
} AsTileConstants;

// The parcel in a lane that lands on a part leaves its cell of film in cells[homes[lane]].
typedef struct AsContacts {
    const int *homes;
    uint32_t *cells;
    const uint32_t *tags; // by home too
} AsContacts;

// Returns how many lanes fly on.
int AS_FOR_SIMD(as_sub_step_lanes)(const AsTileConstants *restrict c, AsParcelLanes *restrict lanes,
                                   int count, AsContacts contacts);
