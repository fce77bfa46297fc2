// The classic model's update kernel, fly_points, at the end of this file. It moves each particle by
// as_classic_step, then lands it, lets it expire, or draws it. docs/examples/classic.cu is the
// plain form, and docs/tutorial.md the way from there to here.
//
// Each warp takes one tile. The work is bound by memory, so each lane loads several particles
// before it moves any, and a warp's loads start on whole cache lines wherever its tile does. In
// most frames a batch is not written back: taking a step again costs less than storing it.
#pragma once

#include "sim/flight/cuda/tiles.cuh"
#include "sim/flight/points.h"

constexpr int points_at_once = 4;

// A warp's part of shared memory.
struct PointDesk {
    AsBatch batch;
    AsPaint paint;
};

// Draws straight into the picture's layers; mist_window.cuh has another way.
struct PlainPen {
    __device__ void operator()(uint32_t *layer, AsSplat splat) const {
        add_splat(layer, splat);
    }
};

// Returns the place to store, which is empty if the particle has left the air.
template <bool whole_frame, typename Pen>
static __device__ __forceinline__ AsQuad fly_point(const AsFlight &flight, const PointDesk &desk,
                                                   uint32_t slot, AsPoint &point, AsTally &tally,
                                                   const Pen &pen) {
    const uint32_t *index = &flight.pool.indices[desk.batch.from + slot];
    const float age = whole_frame ? 0.0f : as_age(&desk.batch, *index);
    const AsVec3 start = point.position;
    point = as_classic_step(point, flight.atmosphere.gravity, flight.drag,
                            whole_frame ? AS_FRAME_S
                                        : as_flight_time(age, desk.batch.max_age, AS_FRAME_S));
    AsQuad place = as_place_of(point.position, point.velocity.x);
    tally.sub_steps++;
    if (!as_stays_clear(&flight.paper, start, point.position)) {
        as_tally_landing(&tally,
                         as_point_land(&flight, &desk.batch, *index, start, point.position));
        place.x = AS_EMPTY_SLOT;
    } else if (!whole_frame && age > desk.batch.max_age) {
        tally.expired++;
        place.x = AS_EMPTY_SLOT;
    } else {
        tally.airborne++;
        if (flight.splat.layers) {
            pen(as_mist_layer(&flight.splat, &desk.paint),
                as_splat_of(&flight.splat, desk.paint.mist_weight, point.position));
        }
    }
    return place;
}

template <bool whole_frame, int at_once, typename Pen>
static __device__ __forceinline__ AsTally fly_tile(const AsFlight &flight, const PointDesk &desk,
                                                   AsTile tile, const Pen &pen) {
    AsQuad *places = flight.pool.places + desk.batch.from;
    AsPair *remainders = flight.pool.remainders + desk.batch.from;
    const int misalignment = (int)((desk.batch.from + tile.begin) % warp_size);
    AsTally tally = {};
    for (int first = (int)(tile.begin + lane_number()) - misalignment; first < (int)tile.end;
         first += at_once * warp_size) {
        AsQuad place[at_once];
        AsPair remainder[at_once];
#pragma unroll
        for (int i = 0; i < at_once; i++) {
            const int slot = first + i * (int)warp_size;
            place[i].x = AS_EMPTY_SLOT;
            if (slot >= (int)tile.begin && slot < (int)tile.end) {
                place[i] = places[slot];
                remainder[i] = remainders[slot];
            }
        }
#pragma unroll
        for (int i = 0; i < at_once; i++) {
            const int slot = first + i * (int)warp_size;
            if (place[i].x != AS_EMPTY_SLOT) {
                AsPoint point =
                    as_caught_up(&flight, &desk.batch, as_point_of(place[i], remainder[i]));
                const AsQuad moved = fly_point<whole_frame>(flight, desk, slot, point, tally, pen);
                if (desk.batch.errand != AS_REST || moved.x == AS_EMPTY_SLOT) {
                    places[slot] = moved;
                    remainders[slot] = as_point_remainder(point);
                }
            }
        }
    }
    return tally;
}

template <typename Pen>
static __device__ __forceinline__ void take_tile(const AsFlight &flight, PointDesk &desk,
                                                 AsTile tile, const Pen &pen) {
    copy_by_words(desk.batch, flight.batches[tile.batch]);
    copy_by_words(desk.paint, flight.paints[flight.batches[tile.batch].paint]);
    __syncwarp();

    if (desk.batch.frames_flown == 0) {
        for (uint32_t index = tile.begin + lane_number(); index < tile.end; index += warp_size) {
            const AsPoint point = as_point_emit(&desk.batch, &desk.paint, index);
            const uint64_t slot = desk.batch.from + index;
            flight.pool.places[slot] = as_place_of(point.position, point.velocity.x);
            flight.pool.remainders[slot] = as_point_remainder(point);
            flight.pool.indices[slot] = index;
        }
        __syncwarp();
    }
    add_to_tally(&flight.tallies[tile.batch],
                 as_flies_whole_frame(&desk.batch)
                     ? fly_tile<true, points_at_once>(flight, desk, tile, pen)
                     : fly_tile<false, 1>(flight, desk, tile, pen));
}

static __global__ void __launch_bounds__(threads_per_block, 8)
    fly_points(const __grid_constant__ AsFlight flight) {
    __shared__ PointDesk desks[warps_per_block];
    if (warp_number() < flight.tiles) {
        take_tile(flight, desks[warp_in_block()], find_tile(flight, warp_number()), PlainPen{});
    }
}
