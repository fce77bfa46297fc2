// Every particle kernel gives each warp one tile: up to 1024 particles of one batch. Warps never
// wait for one another.
#pragma once

#include "sim/device/cuda/warp.cuh"
#include "sim/flight/batch.h"

// Leaves the caches to the mist and the paper: a particle is not read again in this frame.
static __device__ __forceinline__ void store_streaming(AsQuad *to, AsQuad value) {
    __stcs(reinterpret_cast<uint4 *>(to), make_uint4(value.x, value.y, value.z, value.w));
}

static __device__ __forceinline__ AsQuad load_streaming(const AsQuad *from) {
    const uint4 value = __ldcs(reinterpret_cast<const uint4 *>(from));
    return {value.x, value.y, value.z, value.w};
}

// An address that was kept in shared memory could lead anywhere, and would get the slow atomic.
static __device__ __forceinline__ void add_splat(uint32_t *layer, AsSplat splat) {
    __builtin_assume(__isGlobal(layer));
    as_add_splat(layer, splat);
}

// Searches the batches 32 ways at a time.
static __device__ __forceinline__ AsTile find_tile(const AsFlight &flight,
                                                   uint32_t tile_of_launch) {
    const uint32_t number = flight.first_tile + tile_of_launch;
    uint32_t batch = flight.first_batch;
    for (uint32_t candidates = flight.end_batch - batch; candidates > 1;) {
        candidates = (candidates + warp_size - 1) / warp_size;
        const uint32_t probe = batch + lane_number() * candidates;
        const bool begun = probe < flight.end_batch && flight.batches[probe].first_tile <= number;
        batch += (__popc(__ballot_sync(all_lanes, begun)) - 1) * candidates;
    }
    return as_tile_of(&flight, batch, number);
}

static __device__ __forceinline__ void add_to_tally(AsTally *total, AsTally part) {
    add_over_warp(&total->airborne, part.airborne);
    add_over_warp(&total->on_paper, part.on_paper);
    add_over_warp(&total->on_parts, part.on_parts);
    add_over_warp(&total->masked, part.masked);
    add_over_warp(&total->missed, part.missed);
    add_over_warp(&total->expired, part.expired);
    add_over_warp(&total->sub_steps, part.sub_steps);
}
