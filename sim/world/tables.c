#include "sim/world/tables.h"

#include "sim/base/error.h"

#include <stdlib.h>

uint64_t as_plan_bytes(uint32_t batches) {
    return batches * (sizeof(AsBatch) + sizeof(AsTally));
}

static size_t tally_bytes(uint32_t batches, uint32_t paints) {
    return batches * sizeof(AsTally) + sizeof(AsLogCounts) +
           paints * (sizeof(AsPaintCounts) + sizeof(AsLanded));
}

size_t as_plan_tally_bytes(const AsPlan *plan) {
    return tally_bytes(plan->batch_count, plan->paint_count);
}

AsLogCounts *as_plan_log_counts(const AsPlan *plan, void *tallies) {
    return (AsLogCounts *)((AsTally *)tallies + plan->batch_count);
}

AsPaintCounts *as_plan_paint_counts(const AsPlan *plan, void *tallies) {
    return (AsPaintCounts *)(as_plan_log_counts(plan, tallies) + 1);
}

AsLanded *as_plan_landed(const AsPlan *plan, void *tallies) {
    return (AsLanded *)(as_plan_paint_counts(plan, tallies) + plan->paint_count);
}

bool as_plan_reserve(AsPlan *plan, AsDevice *device, uint32_t batches, uint32_t paints,
                     AsError *error) {
    if (batches <= plan->room && paints <= plan->paint_room) {
        return true;
    }
    batches = batches > plan->room ? batches : plan->room;
    paints = paints > plan->paint_room ? paints : plan->paint_room;
    AsPlan larger = {.room = batches,
                     .paint_room = paints,
                     .cohorts = calloc(batches + 1, sizeof(AsCohort *)),
                     .launches = calloc(batches + 1, sizeof(AsLaunch))};
    const bool done =
        ((larger.cohorts && larger.launches) ||
         as_fail(error, AS_BAD_INPUT, "out of memory for %u batches of particles", batches)) &&
        as_buffer_create(device, &larger.batches, AS_BUFFER_TABLE, batches * sizeof(AsBatch),
                         error) &&
        as_buffer_create(device, &larger.tallies, AS_BUFFER_COUNTERS, tally_bytes(batches, paints),
                         error) &&
        as_buffer_create(device, &larger.paints, AS_BUFFER_TABLE, paints * AS_PAINT_BYTES, error);
    if (!done) {
        as_plan_destroy(&larger, device);
        return false;
    }
    as_plan_destroy(plan, device);
    *plan = larger;
    return true;
}

void as_plan_destroy(AsPlan *plan, AsDevice *device) {
    as_buffer_destroy(device, &plan->batches);
    as_buffer_destroy(device, &plan->tallies);
    as_buffer_destroy(device, &plan->paints);
    free(plan->cohorts);
    free(plan->launches);
}
