// The tables that the host sends for one pass over the particles, and those that come back.
#pragma once

#include "sim/cans/can.h"
#include "sim/flight/launch.h"
#include "sim/flight/pool.h"

typedef struct AsLaunch {
    uint32_t first_batch, end_batch;
    uint32_t first_tile, tiles;
    uint32_t first_paint; // of the group that has the paper's planes
    bool undone;          // its batches are those of undone strokes
} AsLaunch;

// Launches and cohorts are in ordinary memory: while a kernel runs, the host may not read a buffer.
typedef struct AsPlan {
    AsBuffer batches;
    AsBuffer paints;  // an AsPigment for each load with particles in the air, then an AsPaint each
    AsBuffer tallies; // the batches', an AsLogCounts, and each paint's AsPaintCounts
    AsCohort **cohorts; // of each batch, until the cans are settled
    AsLaunch *launches;
    uint32_t batch_count, paint_count, launch_count;
    uint32_t room, paint_room;
    uint32_t tile_size;
} AsPlan;

#define AS_PAINT_BYTES (sizeof(AsPigment) + sizeof(AsPaint))

static inline AsPaint *as_plan_paints(const AsPlan *plan, void *paints) {
    return paints ? (AsPaint *)((AsPigment *)paints + plan->paint_count) : NULL;
}

uint64_t as_plan_bytes(uint32_t batches);
// Makes the tables large enough. Growing them discards their contents; a failure leaves them be.
bool as_plan_reserve(AsPlan *plan, AsDevice *device, uint32_t batches, uint32_t paints,
                     AsError *error);
void as_plan_destroy(AsPlan *plan, AsDevice *device);

// How much of the tallies' buffer the pass uses, and where its parts lie on either side.
size_t as_plan_tally_bytes(const AsPlan *plan);
AsLogCounts *as_plan_log_counts(const AsPlan *plan, void *tallies);
AsPaintCounts *as_plan_paint_counts(const AsPlan *plan, void *tallies);
AsLanded *as_plan_landed(const AsPlan *plan, void *tallies);
