// Flies one tile of classic particles with SIMD.
#include "sim/flight/cpu/lanes.h"
#include "sim/flight/cpu/tiles.h"
#include "sim/flight/points.h"

enum {
    EMPTY,
    AIRBORNE,
    LANDED,
    EXPIRED
};

typedef struct Points {
    AsQuad *places;
    AsPair *remainders;
    uint32_t *indices;
    AsVec3Lanes start, end;
    AsWordLanes fates, pixels, weights;
} Points;

AS_INLINE void store(Points *points, int lane, AsPoint point, bool airborne) {
    const AsQuad place = as_place_of(point.position, point.velocity.x);
    const AsPair remainder = as_point_remainder(point);
    points->places[lane].x = airborne ? place.x : AS_EMPTY_SLOT;
    points->places[lane].y = place.y;
    points->places[lane].z = place.z;
    points->places[lane].w = place.w;
    points->remainders[lane].x = remainder.x;
    points->remainders[lane].y = remainder.y;
}

AS_INLINE void emit_lane(const AsBatch *batch, const AsPaint *paint, Points *points, uint32_t first,
                         int lane) {
    const uint32_t index = first + (uint32_t)lane;
    store(points, lane, as_point_emit(batch, paint, index), true);
    points->indices[lane] = index;
}

AS_INLINE void fly_lane(const AsFlight *flight, const AsBatch *batch, const AsPaint *paint,
                        Points *points, int lane) {
    const AsQuad *place = &points->places[lane];
    const AsPair *remainder = &points->remainders[lane];
    const AsPoint start = as_point_of((AsQuad){place->x, place->y, place->z, place->w},
                                      (AsPair){remainder->x, remainder->y});
    const float age = as_age(batch, points->indices[lane]);
    const AsPoint end = as_classic_step(start, flight->atmosphere.gravity, flight->drag,
                                        as_flight_time(age, batch->max_age, AS_FRAME_S));

    uint32_t fate = age > batch->max_age ? EXPIRED : AIRBORNE;
    fate = as_stays_clear(&flight->paper, start.position, end.position) ? fate : LANDED;
    fate = place->x == AS_EMPTY_SLOT ? EMPTY : fate;
    const AsSplat splat = as_splat_of(&flight->splat, paint->mist_weight, end.position);
    points->fates[lane] = fate;
    points->pixels[lane] = fate == AIRBORNE ? splat.pixel : AS_NOWHERE;
    points->weights[lane] = splat.weight;
    as_set_vec3(&points->start, lane, start.position);
    as_set_vec3(&points->end, lane, end.position);
    store(points, lane, end, fate == AIRBORNE);
}

void AS_FOR_SIMD(as_fly_points)(const AsFlight *shared_flight, AsTile tile, AsWorker *worker) {
    // Copies, so that the compiler knows that no store changes them.
    const AsFlight flight = *shared_flight;
    const AsBatch batch = flight.batches[tile.batch];
    const AsPaint paint = flight.paints[batch.paint];
    const int count = (int)(tile.end - tile.begin);
    Points points;
    points.places = flight.pool.places + batch.from + tile.begin;
    points.remainders = flight.pool.remainders + batch.from + tile.begin;
    points.indices = flight.pool.indices + batch.from + tile.begin;
    AsQuad unstored_places[AS_CPU_TILE_SIZE];
    AsPair unstored_remainders[AS_CPU_TILE_SIZE];
    if (batch.errand == AS_REST) {
        points.places = memcpy(unstored_places, points.places, (size_t)count * sizeof(AsQuad));
        points.remainders =
            memcpy(unstored_remainders, points.remainders, (size_t)count * sizeof(AsPair));
    }
    for (int lane = 0; lane < count && batch.frames_behind > 0; lane++) {
        store(&points, lane, as_point_in_slot(&flight, &batch, tile.begin + (uint32_t)lane),
              points.places[lane].x != AS_EMPTY_SLOT);
    }

    if (batch.frames_flown == 0) {
#pragma omp simd
        for (int lane = 0; lane < count; lane++) {
            emit_lane(&batch, &paint, &points, tile.begin, lane);
        }
    }
#pragma omp simd
    for (int lane = 0; lane < count; lane++) {
        fly_lane(&flight, &batch, &paint, &points, lane);
    }

    AsTally tally = {0};
    for (int lane = 0; lane < count; lane++) {
        tally.airborne += points.fates[lane] == AIRBORNE;
        tally.expired += points.fates[lane] == EXPIRED;
        tally.sub_steps += points.fates[lane] != EMPTY;
    }
    for (int lane = 0; lane < count && tally.airborne + tally.expired < tally.sub_steps; lane++) {
        if (points.fates[lane] == LANDED) {
            flight.pool.places[batch.from + tile.begin + (uint32_t)lane].x = AS_EMPTY_SLOT;
            as_tally_landing(&tally, as_point_land(&flight, &batch, points.indices[lane],
                                                   as_get_vec3(&points.start, lane),
                                                   as_get_vec3(&points.end, lane)));
        }
    }
    for (int lane = 0; lane < count && flight.splat.layers; lane++) {
        as_bin_splat(&worker->splats, as_mist_layer(&flight.splat, &paint),
                     (AsSplat){points.pixels[lane], points.weights[lane]});
    }
    as_atomic_add(&flight.tallies[tile.batch].airborne, tally.airborne);
    as_add_to_tally(&flight.tallies[tile.batch], tally);
}
