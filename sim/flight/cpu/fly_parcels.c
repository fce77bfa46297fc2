// Flies one tile of spray parcels with SIMD. The body of each `omp simd` loop is a function of its
// own: structs declared directly in such a loop would keep gcc from vectorising it.
#include "sim/flight/coasting.h"
#include "sim/flight/cpu/spread.h"

typedef struct Records {
    AsQuad places[AS_CPU_TILE_SIZE], motions[AS_CPU_TILE_SIZE];
    AsWordLanes tags, cells, pixels, weights;
} Records;

AS_INLINE void emit_lane(const AsTileConstants *c, AsParcelLanes *lanes, const Records *records,
                         int lane) {
    const AsParcel parcel =
        as_parcel_emit(&c->flight, &c->batch, &c->paint.nozzle, records->tags[lane]);
    as_set_parcel(lanes, lane, &parcel);
}

AS_INLINE void emit(const AsTileConstants *c, AsParcelLanes *lanes, Records *records,
                    uint32_t first, int count) {
    const AsNozzle *nozzle = &c->paint.nozzle;
    if (nozzle->knots > 0) {
        for (int lane = 0; lane < count; lane++) {
            records->tags[lane] =
                as_measured_tag(&c->flight, &c->batch, nozzle, first + (uint32_t)lane);
        }
    } else {
#pragma omp simd
        for (int lane = 0; lane < count; lane++) {
            records->tags[lane] = as_newborn_tag(&c->batch, nozzle, first + (uint32_t)lane);
        }
    }
#pragma omp simd
    for (int lane = 0; lane < count; lane++) {
        emit_lane(c, lanes, records, lane);
    }
}

AS_INLINE void fan_lane(const AsTileConstants *c, AsParcelLanes *lanes, const Records *records,
                        bool is_shaped, int lane) {
    AsParcel parcel = as_get_parcel(lanes, lane);
    as_fan_out(&c->batch, &c->paint.nozzle, is_shaped, records->tags[lane], &parcel);
    as_set_parcel(lanes, lane, &parcel);
}

AS_INLINE void fan_out(const AsTileConstants *c, AsParcelLanes *lanes, const Records *records,
                       bool is_shaped, int count) {
#pragma omp simd
    for (int lane = 0; lane < count; lane++) {
        fan_lane(c, lanes, records, is_shaped, lane);
    }
}

AS_INLINE void resume_lane(const AsTileConstants *c, AsParcelLanes *lanes, Records *records,
                           int lane) {
    const AsQuad *place = &records->places[lane];
    const AsQuad *motion = &records->motions[lane];
    const AsParcel parcel = as_parcel_resume(&c->flight, &c->batch, &c->paint.nozzle,
                                             (AsQuad){place->x, place->y, place->z, place->w},
                                             (AsQuad){motion->x, motion->y, motion->z, motion->w});
    as_set_parcel(lanes, lane, &parcel);
    records->tags[lane] = motion->w;
}

AS_INLINE void load(const AsTileConstants *c, AsTile tile, AsParcelLanes *lanes, Records *records) {
    const int count = (int)(tile.end - tile.begin);
    const int padded = as_whole_vectors(count);
    if (c->batch.frames_flown == 0) {
        emit(c, lanes, records, tile.begin, padded);
    } else {
        const uint64_t first = c->batch.from + tile.begin;
        memcpy(records->places, c->flight.pool.places + first, (size_t)count * sizeof(AsQuad));
        memcpy(records->motions, c->flight.pool.motions + first, (size_t)count * sizeof(AsQuad));
        for (int lane = count; lane < padded; lane++) {
            records->places[lane] = records->places[0];
            records->motions[lane] = records->motions[0];
        }
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            resume_lane(c, lanes, records, lane);
        }
    }
    if (as_fan_is_shaped(&c->paint.nozzle)) { // two copies, so that a plain fan pays nothing
        fan_out(c, lanes, records, true, padded);
    } else if (c->paint.nozzle.fan_reach > 0.0f) {
        fan_out(c, lanes, records, false, padded);
    }
    for (int lane = count; lane < padded; lane++) {
        lanes->time_left[lane] = 0.0f;
    }
}

// Asks for the next tile's records, which then arrive while this one flies.
AS_INLINE void read_ahead(const AsTileConstants *c, AsTile tile) {
    const uint32_t slots_per_line = 64 / sizeof(AsQuad);
    const uint32_t end = c->batch.frames_flown > 0 ? tile.end + AS_CPU_TILE_SIZE : 0;
    for (uint32_t slot = tile.end; slot < end && slot < c->batch.count; slot += slots_per_line) {
        __builtin_prefetch(&c->flight.pool.places[c->batch.from + slot], 0, 2);
        __builtin_prefetch(&c->flight.pool.motions[c->batch.from + slot], 0, 2);
    }
}

// Lists the lanes for which `time_left > 0` equals `flying`, without a branch to mispredict.
AS_INLINE int list_lanes(const AsParcelLanes *lanes, int count, bool flying, int *list) {
    int listed = 0;
    for (int lane = 0; lane < count; lane++) {
        list[listed] = lane;
        listed += (lanes->time_left[lane] > 0.0f) == flying;
    }
    return listed;
}

// Steps until a quarter of the lanes are idle, and a vector's worth at least.
AS_INLINE int fly_while_full(const AsTileConstants *c, AsParcelLanes *lanes, int count, int flying,
                             AsContacts contacts, uint32_t *sub_steps) {
    while (flying > 0 &&
           (4 * flying > 3 * count || as_whole_vectors(flying) == as_whole_vectors(count))) {
        *sub_steps += (uint32_t)flying;
        flying = AS_FOR_SIMD(as_sub_step_lanes)(c, lanes, count, contacts);
    }
    return flying;
}

// Parcels that need more sub-steps than most are gathered into full vectors, and go back to their
// home lanes when they are done.
AS_INLINE uint32_t fly(const AsTileConstants *c, AsParcelLanes *home, int count, Records *records) {
    int homes[AS_CPU_TILE_SIZE];
    int list[AS_CPU_TILE_SIZE] = {0};
    int flying = 0;
    for (int lane = 0; lane < count; lane++) {
        flying += home->time_left[lane] > 0.0f;
        homes[lane] = lane;
        records->cells[lane] = AS_NOWHERE;
    }

    uint32_t sub_steps = 0;
    AsParcelLanes stragglers;
    AsParcelLanes *lanes = home;
    for (;;) {
        flying = fly_while_full(c, lanes, count, flying,
                                (AsContacts){homes, records->cells, records->tags}, &sub_steps);
        const int done = lanes == home ? 0 : list_lanes(lanes, count, false, list);
        for (int i = 0; i < done; i++) {
            const AsParcel parcel = as_get_parcel(lanes, list[i]);
            as_set_outcome(home, homes[list[i]], &parcel);
        }
        if (flying == 0) {
            return sub_steps;
        }
        count = list_lanes(lanes, count, true, list);
        for (int i = 0; i < count; i++) {
            const AsParcel parcel = as_get_parcel(lanes, list[i]);
            as_set_parcel(&stragglers, i, &parcel);
            homes[i] = homes[list[i]];
        }
        for (int lane = count; lanes == home && lane < as_whole_vectors(count); lane++) {
            const AsParcel filler = as_get_parcel(home, 0);
            as_set_parcel(&stragglers, lane, &filler);
        }
        for (int lane = count; lane < as_whole_vectors(count); lane++) {
            stragglers.time_left[lane] = 0.0f;
        }
        lanes = &stragglers;
    }
}

AS_INLINE void set_quad(AsQuad *quad, AsQuad value) {
    quad->x = value.x;
    quad->y = value.y;
    quad->z = value.z;
    quad->w = value.w;
}

AS_INLINE void record_lane(const AsTileConstants *c, const AsParcelLanes *lanes, Records *records,
                           int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const AsSplat splat =
        as_splat_of(&c->flight.splat, c->paint.mist_weight * c->batch.fade, parcel.position);
    set_quad(&records->places[lane], as_place_of(parcel.position, parcel.diameter2));
    set_quad(&records->motions[lane], as_parcel_motion(&parcel, records->tags[lane]));
    records->pixels[lane] = splat.pixel;
    records->weights[lane] = splat.weight;
}

AS_INLINE AsSurface land(const AsTileConstants *c, const AsParcel *parcel, uint32_t tag,
                         uint32_t cell, AsWorker *worker) {
    const uint32_t index = as_tag_index(tag);
    const AsLanding landing = as_parcel_land(&c->flight, &c->batch, index, parcel, cell);
    if (landing.surface == AS_SURFACE_WALL) {
        return landing.surface;
    }
    worker->counts.landed[as_size_bin(&c->paint, tag)] += as_is_target(landing.surface);
    worker->landed.parcels++;
    worker->landed.volume += as_volume_left(&c->paint.nozzle, parcel);
    AsPatch patch = {0};
    if (c->paint.drops > 1 && as_is_spread(&c->flight, landing.surface)) {
        patch = as_parcel_patch(&c->flight, &c->batch, &c->paint, index, parcel, landing.cell);
    }
    if (patch.radius > AS_LEAST_PATCH) {
        AS_FOR_SIMD(as_spread)
        (c, patch, as_clock_of(as_flight_end_s(&c->flight, &c->batch, index), parcel->time_left),
         worker);
    } else {
        as_bin_hits(c, &landing.cell, 1, c->paint.drops, worker);
    }
    return landing.surface;
}

AS_INLINE void retire(const AsTileConstants *c, AsTile tile, const AsParcelLanes *lanes,
                      Records *records, uint32_t sub_steps, AsWorker *worker) {
    const AsFlight *flight = &c->flight;
    const int count = (int)(tile.end - tile.begin);
    const int padded = as_whole_vectors(count);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        record_lane(c, lanes, records, lane);
    }

    if (worker->counts_paint != c->batch.paint) {
        as_hand_in_counts(flight, worker);
        worker->counts_paint = c->batch.paint;
    }
    for (int lane = 0; lane < count && c->batch.frames_flown == 0; lane++) {
        worker->counts.emitted[as_size_bin(&c->paint, records->tags[lane])]++;
    }

    AsTally tally = {.sub_steps = sub_steps};
    int survivors[AS_CPU_TILE_SIZE];
    for (int lane = 0; lane < count; lane++) {
        if (lanes->time_left[lane] < 0.0f) {
            const AsParcel parcel = as_get_parcel(lanes, lane);
            as_tally_landing(&tally,
                             land(c, &parcel, records->tags[lane], records->cells[lane], worker));
        } else if (as_has_expired(&c->batch, records->tags[lane])) {
            tally.expired++;
        } else {
            survivors[tally.airborne++] = lane;
        }
    }

    AsTally *total = &flight->tallies[tile.batch];
    const uint64_t first = c->batch.to + as_atomic_add(&total->airborne, tally.airborne);
    as_add_to_tally(total, tally);
    const uint32_t *layer = flight->splat.layers ? as_mist_layer(&flight->splat, &c->paint) : NULL;
    for (uint32_t i = 0; i < tally.airborne; i++) {
        const int lane = survivors[i];
        flight->pool.places[first + i] = records->places[lane];
        flight->pool.motions[first + i] = records->motions[lane];
        if (layer) {
            const AsSplat splat = {records->pixels[lane], records->weights[lane]};
            as_bin_splat(
                &worker->splats, layer,
                as_hidden_by_parts(&flight->splat, splat, as_get_vec3(&lanes->position, lane)));
        }
    }
}

AS_INLINE void coast_lane(const AsTileConstants *c, bool among_parts, uint64_t first,
                          Records *records, int lane) {
    const AsQuad *place = c->flight.pool.places + first + lane;
    const AsQuad *motion = c->flight.pool.motions + first + lane;
    const AsSplat splat =
        as_coasting_splat(&c->flight, among_parts, c->paint.mist_weight * c->batch.fade,
                          as_position_of((AsQuad){place->x, place->y, place->z, place->w}),
                          as_velocity_of((AsQuad){motion->x, motion->y, motion->z, motion->w}),
                          as_coasting_time(&c->batch, c->batch.frames_behind + 1));
    records->pixels[lane] = splat.pixel;
    records->weights[lane] = splat.weight;
}

AS_INLINE void coast(const AsTileConstants *c, AsTile tile, Records *records, AsWorker *worker) {
    const int count = (int)(tile.end - tile.begin);
    if (as_is_among_parts(&c->flight)) {
        for (int lane = 0; lane < count; lane++) {
            coast_lane(c, true, c->batch.from + tile.begin, records, lane);
        }
    } else {
#pragma omp simd
        for (int lane = 0; lane < count; lane++) {
            coast_lane(c, false, c->batch.from + tile.begin, records, lane);
        }
    }
    const uint32_t *layer = as_mist_layer(&c->flight.splat, &c->paint);
    for (int lane = 0; lane < count; lane++) {
        as_bin_splat(&worker->splats, layer,
                     (AsSplat){records->pixels[lane], records->weights[lane]});
    }
}

void AS_FOR_SIMD(as_fly_parcels)(const AsFlight *flight, AsTile tile, AsWorker *worker) {
    const AsBatch *batch = &flight->batches[tile.batch];
    const AsTileConstants constants = {*flight, *batch, flight->paints[batch->paint]};
    AsParcelLanes lanes;
    Records records;
    if (batch->errand == AS_REST) {
        coast(&constants, tile, &records, worker);
        return;
    }
    load(&constants, tile, &lanes, &records);
    read_ahead(&constants, tile);
    const uint32_t sub_steps = fly(&constants, &lanes, (int)(tile.end - tile.begin), &records);
    retire(&constants, tile, &lanes, &records, sub_steps, worker);
}
