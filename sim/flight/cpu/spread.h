// Lays a landed parcel's paint, with a SIMD lane for each of its drops.
#pragma once

#include "sim/flight/cpu/sub_step.h"
#include "sim/flight/cpu/tiles.h"
#include "sim/flight/patch.h"

void AS_FOR_SIMD(as_spread)(const AsTileConstants *restrict c, AsPatch patch,
                            AsWorker *restrict worker);

AS_INLINE void as_bin_hits(const AsTileConstants *c, uint32_t cell, uint32_t hits,
                           AsWorker *worker) {
    const AsFreshPaint *fresh = &c->flight.fresh;
    as_bin_splat(&worker->hits, fresh->hits,
                 (AsSplat){as_flag_hit(fresh, c->batch.paint, cell), hits});
}
