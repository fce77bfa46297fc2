// Lays the paint of a warp's landed parcels, as many at a time as gives each drop a lane.
#pragma once

#include "sim/flight/cuda/tiles.cuh"
#include "sim/flight/patch.h"

static_assert(AS_MOST_DROPS <= warp_size, "a lane for each drop");

template <typename Record>
static __device__ __forceinline__ Record record_of_lane(Record own, unsigned lane) {
    uint32_t words[sizeof(Record) / 4];
    memcpy(words, &own, sizeof words);
    for (uint32_t &word : words) {
        word = __shfl_sync(all_lanes, word, lane);
    }
    memcpy(&own, words, sizeof words);
    return own;
}

// Every lane calls it. One that has nothing to spread gives a patch without a radius. `landed_s`
// is read only where parts move.
template <bool among_parts, bool moves>
static __device__ __forceinline__ void spread_together(const AsFlight &flight, uint32_t paint,
                                                       uint32_t drops, AsPatch own, double landed_s,
                                                       uint32_t *gaps) {
    const uint32_t number = lane_number() & (drops - 1);
    const unsigned leader = lane_number() - number; // has drop 0 of this lane's parcel
    for (unsigned rest = __ballot_sync(all_lanes, own.radius > AS_LEAST_PATCH); rest != 0;) {
        unsigned owner = 0;
        bool busy = false;
        for (unsigned first = 0; first < warp_size && rest != 0; first += drops) {
            owner = first <= leader ? __ffs(rest) - 1 : owner; // idle lanes repeat the last parcel
            busy = busy || first == leader;
            rest &= rest - 1;
        }
        const AsPatch patch = record_of_lane(own, owner);
        const AsVec3 offset = as_drop_offset(&patch, drops, number);
        AsDrop drop;
        if constexpr (among_parts) {
            const AsVec3 ray = as_drop_ray(&patch, offset);
            const AsMoment moment = {moves, moves ? record_of_lane(landed_s, owner) : 0.0};
            const AsArrival arrival = as_arrival_of(&flight.parts, &patch, moment);
            const AsTouch sight = as_first_sight_at(&flight.parts, patch.nozzle, ray, moment);
            const AsGround ground =
                as_ground_of(&flight, &patch, &arrival, record_of_lane(sight, leader));
            drop = as_drop_on_part(&flight, &patch, &arrival, ground, ray, sight);
        } else {
            drop = as_drop_on_paper(&flight, flight.stencil, &patch, offset);
        }
        const uint32_t bin =
            as_gap_bin(record_of_lane(drop.position, leader + as_picked_drop(&patch, drops, 0)),
                       record_of_lane(drop.position, leader + as_picked_drop(&patch, drops, 1)));
        if (busy) {
            as_count_hits(&flight.fresh, paint, drop.cell, 1);
        }
        if (busy && number == 0) {
            atomicAdd(&gaps[bin], 1);
        }
    }
}
