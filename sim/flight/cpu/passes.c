// Shares each pass among OpenMP threads.
#include "sim/flight/cpu/tiles.h"
#include "sim/flight/draw.h"

#define RUNS_PER_THREAD 100

static AsTile find_tile(const AsFlight *flight, uint32_t tile_of_launch) {
    const uint32_t number = flight->first_tile + tile_of_launch;
    uint32_t low = flight->first_batch;
    uint32_t high = flight->end_batch;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (flight->batches[middle].first_tile <= number) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return as_tile_of(flight, low, number);
}

static void pack_points(const AsFlight *flight, AsTile tile, AsWorker *worker) {
    (void)worker;
    const AsBatch *batch = &flight->batches[tile.batch];
    const AsQuad *places = flight->pool.places + batch->from;
    uint32_t kept = 0;
    for (uint32_t slot = tile.begin; slot < tile.end; slot++) {
        kept += places[slot].x != AS_EMPTY_SLOT;
    }
    uint32_t to = as_atomic_add(&flight->tallies[tile.batch].airborne, kept);
    for (uint32_t slot = tile.begin; slot < tile.end; slot++) {
        if (places[slot].x != AS_EMPTY_SLOT) {
            as_move_point(flight, batch, slot, to++);
        }
    }
}

static void draw(const AsFlight *flight, AsTile tile, AsWorker *worker) {
    (void)worker;
    for (uint32_t slot = tile.begin; slot < tile.end; slot++) {
        as_draw_slot(flight, &flight->batches[tile.batch], slot);
    }
}

void as_hand_in_counts(const AsFlight *flight, AsWorker *worker) {
    AsPaintCounts *total = &flight->paint_counts[worker->counts_paint];
    for (int bin = 0; bin < AS_SIZE_BINS; bin++) {
        as_add_unless_zero(&total->emitted[bin], worker->counts.emitted[bin]);
        as_add_unless_zero(&total->landed[bin], worker->counts.landed[bin]);
    }
    for (int bin = 0; bin < AS_GAP_BINS; bin++) {
        as_add_unless_zero(&total->gaps[bin], worker->counts.gaps[bin]);
    }
    as_count_landed(&flight->fresh, worker->counts_paint, worker->landed);
    worker->counts = (AsPaintCounts){0};
    worker->landed = (AsLanded){0};
}

void as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight) {
    AsTileWork *const works[] = {
        [AS_PASS_FLY_PARCELS] = AS_PICK_SIMD(device->simd, as_fly_parcels),
        [AS_PASS_FLY_POINTS] = AS_PICK_SIMD(device->simd, as_fly_points),
        [AS_PASS_PACK_POINTS] = pack_points,
        [AS_PASS_DRAW] = draw,
    };
    // A thread takes a run of tiles, which the processor reads ahead in. Newborn tiles come last
    // and take longest, so start there.
    const uint32_t run = 1 + flight->tiles / (RUNS_PER_THREAD * (uint32_t)device->threads);
    AsSplatLock locks[AS_SPLAT_BINS] = {0};
#pragma omp parallel num_threads(device->threads) if (flight->tiles > 1)
    {
        AsWorker worker;
        as_start_bins(&worker.splats, flight->splat.layers, locks);
        as_start_bins(&worker.hits, flight->fresh.hits, locks);
        worker.counts = (AsPaintCounts){0};
        worker.landed = (AsLanded){0};
        worker.counts_paint = 0;
#pragma omp for schedule(dynamic) nowait
        for (uint32_t done = 0; done < flight->tiles; done += run) {
            const uint32_t end = flight->tiles - done;
            for (uint32_t tile = end > run ? end - run : 0; tile < end; tile++) {
                works[pass](flight, find_tile(flight, tile), &worker);
            }
        }
        for (uint32_t bin = 0; bin < AS_SPLAT_BINS; bin++) {
            as_empty_bin(&worker.splats, bin);
            as_empty_bin(&worker.hits, bin);
        }
        as_hand_in_counts(flight, &worker);
    }
}
