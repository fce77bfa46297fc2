// Lays a landed parcel's paint, with a SIMD lane for each of its drops.
#pragma once

#include "sim/flight/cpu/sub_step.h"
#include "sim/flight/cpu/tiles.h"
#include "sim/flight/patch.h"

void AS_FOR_SIMD(as_spread)(const AsTileConstants *restrict c, AsPatch patch, double landed_s,
                            AsWorker *restrict worker);

AS_INLINE void as_bin_hits(const AsTileConstants *c, const uint32_t *cells, uint32_t count,
                           uint32_t hits_each, AsWorker *worker) {
    const AsFreshPaint fresh = c->flight.fresh; // copies, as a byte's store could change anything
    const uint32_t paint = c->batch.paint;
    for (uint32_t i = 0; i < count; i++) {
        as_bin_sum(&worker->hits, (AsSplat){as_flag_hit(&fresh, paint, cells[i]), hits_each});
    }
}
