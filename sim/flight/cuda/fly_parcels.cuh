// The spray kernel. Each warp streams one tile through its lanes: a lane flies a parcel to the end
// of the frame, hands it in, and takes the tile's next. Memory is kept a turn ahead of and a turn
// behind the arithmetic, so that the warp never stands waiting for it.
#pragma once

#include "sim/flight/coasting.h"
#include "sim/flight/cuda/search_parts.cuh"
#include "sim/flight/cuda/spread.cuh"

#include <cuda_pipeline_primitives.h>

// Parcels need different numbers of sub-steps. Once no more than this many lanes are still flying,
// it pays to stop and refill the others.
constexpr int refill_at = 16;

constexpr int search_at = 8; // lanes that wait
static_assert(search_at <= refill_at, "or a warp of waiting and idle lanes would never move on");

constexpr unsigned fetch_distance = 2 * warp_size; // two turns of the loop

constexpr uint32_t one_landed = 1 << 16; // more than a tile holds

// A warp's part of shared memory.
struct ParcelDesk {
    AsQuad incoming_places[fetch_distance], incoming_motions[fetch_distance]; // a ring
    AsQuad outgoing_places[warp_size], outgoing_motions[warp_size];           // by lane
    const AsQuad *from_places, *from_motions;
    AsQuad *to_places, *to_motions;
    uint32_t *layer;
    AsTally *total;
    uint32_t sizes[AS_SIZE_BINS]; // emitted in the lower half of a word, landed in the upper
    uint32_t gaps[AS_GAP_BINS];
    uint32_t volumes[warp_size]; // that each lane has landed
    AsBatch batch;
    AsPaint paint;
};

static __device__ __forceinline__ void set_up(ParcelDesk &desk, const AsFlight &flight,
                                              AsTile tile) {
    const AsBatch &batch = flight.batches[tile.batch];
    copy_by_words(desk.batch, batch);
    copy_by_words(desk.paint, flight.paints[batch.paint]);
    for (unsigned bin = lane_number(); bin < AS_SIZE_BINS; bin += warp_size) {
        desk.sizes[bin] = 0;
    }
    desk.volumes[lane_number()] = 0;
    if (lane_number() < AS_GAP_BINS) {
        desk.gaps[lane_number()] = 0;
    }
    __syncwarp();
    if (lane_number() == 0) {
        desk.from_places = flight.pool.places + desk.batch.from;
        desk.from_motions = flight.pool.motions + desk.batch.from;
        desk.to_places = flight.pool.places + desk.batch.to;
        desk.to_motions = flight.pool.motions + desk.batch.to;
        desk.layer = flight.splat.layers ? as_mist_layer(&flight.splat, &desk.paint) : nullptr;
        desk.paint.mist_weight *= desk.batch.fade;
        desk.total = &flight.tallies[tile.batch];
    }
    __syncwarp();
}

static __device__ __forceinline__ void fetch_ahead(ParcelDesk &desk, uint32_t slot, uint32_t end) {
    if (slot < end) {
        __pipeline_memcpy_async(&desk.incoming_places[slot % fetch_distance],
                                desk.from_places + slot, sizeof(AsQuad));
        __pipeline_memcpy_async(&desk.incoming_motions[slot % fetch_distance],
                                desk.from_motions + slot, sizeof(AsQuad));
    }
}

static __device__ __forceinline__ void hand_in_counts(const ParcelDesk &desk,
                                                      AsPaintCounts *total) {
    __syncwarp();
    for (unsigned bin = lane_number(); bin < AS_SIZE_BINS; bin += warp_size) {
        const uint32_t counts = desk.sizes[bin];
        if (counts % one_landed != 0) {
            atomicAdd(&total->emitted[bin], counts % one_landed);
        }
        if (counts / one_landed != 0) {
            atomicAdd(&total->landed[bin], counts / one_landed);
        }
    }
    if (lane_number() < AS_GAP_BINS && desk.gaps[lane_number()] != 0) {
        atomicAdd(&total->gaps[lane_number()], desk.gaps[lane_number()]);
    }
}

// Survivors that wait on the desk for the answer that gives them their slots.
struct Outgoing {
    unsigned lanes;
    uint32_t answer;
};

static __device__ __forceinline__ void send_off(const ParcelDesk &desk, Outgoing outgoing) {
    const uint32_t to = first_of_run(outgoing.answer, outgoing.lanes) + rank_among(outgoing.lanes);
    if (is_among(outgoing.lanes)) {
        store_streaming(desk.to_places + to, desk.outgoing_places[lane_number()]);
        store_streaming(desk.to_motions + to, desk.outgoing_motions[lane_number()]);
    }
}

// Young parcels are bound by arithmetic and resting mist by memory, so they run side by side: the
// blocks are dealt out from many places in the list at once.
static __device__ __forceinline__ uint32_t mixed_block_number() {
    constexpr uint32_t places = 64;
    const uint32_t each = gridDim.x / places;
    const uint32_t dealt =
        blockIdx.x < each * places ? blockIdx.x % places * each + blockIdx.x / places : blockIdx.x;
    return gridDim.x - 1 - dealt; // what is left over is old, and so quickly done
}

static __device__ __forceinline__ int lanes_with(bool condition) {
    return __popc(__ballot_sync(all_lanes, condition));
}

// What a lane knows of its parcel's dealings with the parts.
struct Suspense {
    AsStep step;
    bool waiting;               // for a search of that step
    uint32_t cell = AS_NOWHERE; // where it has landed
};

static __device__ __forceinline__ void fly_to_wall(const AsFlight &flight, const ParcelDesk &desk,
                                                   int until_flying, AsParcel &parcel,
                                                   AsTally &tally) {
    do {
        if (parcel.time_left > 0.0f) {
            as_sub_step(&flight.atmosphere, &desk.paint.nozzle, &parcel, desk.batch.longest_step);
            tally.sub_steps++;
        }
    } while (lanes_with(parcel.time_left > 0.0f) > until_flying);
}

// Searching the triangles costs many sub-steps, and few steps need it. A lane that does waits, also
// while others are refilled, until there are enough for a search.
static __device__ __forceinline__ void fly_among_parts(const AsFlight &flight,
                                                       const ParcelDesk &desk, int until_busy,
                                                       AsParcel &parcel, Suspense &suspense,
                                                       AsTally &tally) {
    for (;;) {
        if (parcel.time_left > 0.0f && !suspense.waiting) {
            suspense.waiting = as_sub_step_among_parts(
                &flight, &desk.paint.nozzle, desk.batch.is_in_box ? &desk.paint.box : nullptr,
                &parcel, desk.batch.longest_step, &suspense.step);
            tally.sub_steps++;
        }
        const unsigned askers = __ballot_sync(all_lanes, suspense.waiting);
        const int stepping = lanes_with(parcel.time_left > 0.0f && !suspense.waiting);
        if (__popc(askers) >= search_at || (askers != 0 && stepping == 0 && until_busy == 0)) {
            const AsTouch touch =
                search_together(flight.parts, askers, suspense.step.from, parcel.position);
            suspense.waiting =
                suspense.waiting &&
                as_meet_part(&flight.parts, touch, &suspense.step, &parcel, &suspense.cell);
        }
        if (lanes_with(parcel.time_left > 0.0f || suspense.waiting) <= until_busy) {
            return;
        }
    }
}

// Where parts move, each lane searches for itself.
static __device__ __forceinline__ void fly_among_bodies(const AsFlight &flight,
                                                        const ParcelDesk &desk, int until_flying,
                                                        double end_s, AsParcel &parcel,
                                                        uint32_t &cell, AsTally &tally) {
    do {
        if (parcel.time_left > 0.0f) {
            as_sub_step_among_bodies(&flight, &desk.paint.nozzle,
                                     desk.batch.is_in_box ? &desk.paint.box : nullptr, end_s,
                                     &parcel, desk.batch.longest_step, &cell);
            tally.sub_steps++;
        }
    } while (lanes_with(parcel.time_left > 0.0f) > until_flying);
}

// Resting mist is only drawn. That is bound by memory, so a lane loads several parcels at once.
template <bool among_parts>
static __device__ __forceinline__ void coast(const AsFlight &flight, const ParcelDesk &desk,
                                             AsTile tile) {
    constexpr uint32_t at_once = among_parts ? 1 : 4;
    const float seconds = as_coasting_time(&desk.batch, desk.batch.frames_behind + 1);
    for (uint32_t first = tile.begin + lane_number(); first < tile.end;
         first += at_once * warp_size) {
        AsQuad places[at_once], motions[at_once];
#pragma unroll
        for (uint32_t i = 0; i < at_once; i++) {
            const uint32_t slot = min(first + i * warp_size, tile.end - 1);
            places[i] = load_streaming(desk.from_places + slot);
            motions[i] = load_streaming(desk.from_motions + slot);
        }
#pragma unroll
        for (uint32_t i = 0; i < at_once; i++) {
            if (first + i * warp_size < tile.end) {
                add_splat(desk.layer,
                          as_coasting_splat(&flight, among_parts, desk.paint.mist_weight,
                                            as_position_of(places[i]), as_velocity_of(motions[i]),
                                            seconds));
            }
        }
    }
}

// Lays the parcel's paint, unless it sets `patch` to one that the warp must spread.
template <bool spreads>
static __device__ __forceinline__ AsSurface land(const AsFlight &flight, ParcelDesk &desk,
                                                 const AsParcel &parcel, uint32_t tag,
                                                 uint32_t cell, AsPatch &patch) {
    const uint32_t index = as_tag_index(tag);
    const AsLanding landing = as_parcel_land(&flight, &desk.batch, index, &parcel, cell);
    if (landing.surface != AS_SURFACE_WALL) {
        if (as_is_target(landing.surface)) {
            atomicAdd(&desk.sizes[as_size_bin(&desk.paint, tag)], one_landed);
        }
        desk.volumes[lane_number()] += as_volume_left(&desk.paint.nozzle, &parcel);
        if (spreads && desk.paint.drops > 1 && as_is_spread(&flight, landing.surface)) {
            patch =
                as_parcel_patch(&flight, &desk.batch, &desk.paint, index, &parcel, landing.cell);
        }
        if (!(patch.radius > AS_LEAST_PATCH)) {
            as_count_hits(&flight.fresh, desk.batch.paint, landing.cell, desk.paint.drops);
        }
    }
    return landing.surface;
}

// Six kernels, so that a scene pays nothing for parts, motion or patches that it does not have.
// Those with still parts spill a few registers where 7 blocks fit a multiprocessor, which costs
// less than fewer warps do.
template <bool among_parts, bool spreads, bool moves = false>
static __global__ void
__launch_bounds__(threads_per_block,
                  blocks_that_fit(sizeof(ParcelDesk) + (among_parts ? sizeof(SearchDesk) : 0),
                                  moves ? 4 : (among_parts ? 7 : 8)))
    fly_parcels(const __grid_constant__ AsFlight flight) {
    const uint32_t number = mixed_block_number() * warps_per_block + warp_in_block();
    if (number >= flight.tiles) {
        return;
    }
    const AsTile tile = find_tile(flight, number);
    __shared__ ParcelDesk desks[warps_per_block];
    ParcelDesk &desk = desks[warp_in_block()];
    set_up(desk, flight, tile);
    const AsBatch *batch = &desk.batch;
    const AsNozzle *nozzle = &desk.paint.nozzle;
    if (batch->errand == AS_REST) {
        coast<among_parts>(flight, desk, tile);
        return;
    }
    const bool newborn = batch->frames_flown == 0;
    if (!newborn) {
        fetch_ahead(desk, tile.begin + lane_number(), tile.end);
        __pipeline_commit();
        fetch_ahead(desk, tile.begin + warp_size + lane_number(), tile.end);
    }

    AsTally tally = {};
    AsParcel parcel = {};
    Outgoing outgoing = {};
    uint32_t tag = 0;
    Suspense suspense = {};
    bool idle = true;
    for (uint32_t next = tile.begin; next < tile.end;) {
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncwarp();
        const unsigned idle_lanes = __ballot_sync(all_lanes, idle);
        const uint32_t slot = next + rank_among(idle_lanes);
        next += __popc(idle_lanes);
        if (idle && slot < tile.end) {
            idle = false;
            suspense.cell = AS_NOWHERE;
            if (newborn) {
                tag = nozzle->knots > 0 ? as_measured_tag(&flight, batch, nozzle, slot)
                                        : as_newborn_tag(batch, nozzle, slot);
                atomicAdd(&desk.sizes[as_size_bin(&desk.paint, tag)], 1);
                parcel = as_parcel_emit(&flight, batch, nozzle, tag);
            } else {
                const AsQuad motion = desk.incoming_motions[slot % fetch_distance];
                tag = motion.w;
                parcel = as_parcel_resume(&flight, batch, nozzle,
                                          desk.incoming_places[slot % fetch_distance], motion);
                fetch_ahead(desk, slot + fetch_distance, tile.end);
            }
            if (nozzle->fan_reach > 0.0f) {
                as_fan_out(batch, nozzle, as_fan_is_shaped(nozzle), tag, &parcel);
            }
        }

        const int until_flying = next < tile.end ? refill_at : 0;
        const double end_s = moves ? as_flight_end_s(&flight, batch, as_tag_index(tag)) : 0.0;
        if constexpr (moves) {
            fly_among_bodies(flight, desk, until_flying, end_s, parcel, suspense.cell, tally);
        } else if constexpr (among_parts) {
            fly_among_parts(flight, desk, until_flying, parcel, suspense, tally);
        } else {
            fly_to_wall(flight, desk, until_flying, parcel, tally);
        }

        send_off(desk, outgoing);
        const bool done = !idle && !(parcel.time_left > 0.0f) && !suspense.waiting;
        const bool landed = done && parcel.time_left < 0.0f;
        const bool airborne = done && !landed && !as_has_expired(batch, tag);
        outgoing.lanes = __ballot_sync(all_lanes, airborne);
        outgoing.answer = ask_for_run(&desk.total->airborne, outgoing.lanes);
        AsPatch patch = {};
        if (airborne) {
            desk.outgoing_places[lane_number()] = as_place_of(parcel.position, parcel.diameter2);
            desk.outgoing_motions[lane_number()] = as_parcel_motion(&parcel, tag);
            if (desk.layer) {
                const AsSplat splat =
                    as_splat_of(&flight.splat, desk.paint.mist_weight, parcel.position);
                add_splat(desk.layer,
                          among_parts ? as_hidden_by_parts(&flight.splat, splat, parcel.position)
                                      : splat);
            }
        } else if (landed) {
            as_tally_landing(&tally,
                             land<spreads>(flight, desk, parcel, tag, suspense.cell, patch));
        } else if (done) {
            tally.expired++;
        }
        if constexpr (spreads) {
            spread_together<among_parts, moves>(flight, batch->paint, desk.paint.drops, patch,
                                                as_clock_of(end_s, parcel.time_left), desk.gaps);
        }
        idle = idle || done;
    }
    send_off(desk, outgoing);
    add_to_tally(desk.total, tally);
    hand_in_counts(desk, &flight.paint_counts[batch->paint]);
    const AsLanded landed = {sum_over_warp(tally.on_paper + tally.on_parts + tally.masked),
                             sum_over_warp(desk.volumes[lane_number()])};
    if (lane_number() == 0) {
        as_count_landed(&flight.fresh, batch->paint, landed);
    }
}

static inline auto fly_parcels_for(const AsFlight &flight) {
    if (as_has_motion(&flight.parts)) {
        return flight.spreads ? fly_parcels<true, true, true> : fly_parcels<true, false, true>;
    }
    if (as_is_among_parts(&flight)) {
        return flight.spreads ? fly_parcels<true, true> : fly_parcels<true, false>;
    }
    return flight.spreads ? fly_parcels<false, true> : fly_parcels<false, false>;
}
