// One tile of particles on one CPU thread, compiled once for each instruction set.
#pragma once

#include "sim/flight/cpu/splats.h"
#include "sim/flight/launch.h"

// What a thread adds up by itself, before it adds it to what the threads share.
typedef struct AsWorker {
    AsSplatBins splats, hits;
    AsPaintCounts counts;
    AsLanded landed;
    uint32_t counts_paint;
} AsWorker;

void as_hand_in_counts(const AsFlight *flight, AsWorker *worker);

typedef void AsTileWork(const AsFlight *flight, AsTile tile, AsWorker *worker);

AsTileWork as_fly_parcels_portable, as_fly_parcels_avx2, as_fly_parcels_avx512;
AsTileWork as_fly_points_portable, as_fly_points_avx2, as_fly_points_avx512;

AS_INLINE void as_add_unless_zero(uint32_t *total, uint32_t part) {
    if (part != 0) {
        as_atomic_add(total, part);
    }
}

// Adds all but the airborne count, which also hands out slots.
AS_INLINE void as_add_to_tally(AsTally *total, AsTally part) {
    as_add_unless_zero(&total->on_paper, part.on_paper);
    as_add_unless_zero(&total->on_parts, part.on_parts);
    as_add_unless_zero(&total->masked, part.masked);
    as_add_unless_zero(&total->missed, part.missed);
    as_add_unless_zero(&total->expired, part.expired);
    as_add_unless_zero(&total->sub_steps, part.sub_steps);
}
