#include "sim/world/plan.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define MOST_BATCHES (1U << 26)

static bool is_newborn(const AsSim *sim, const AsCohort *cohort) {
    return cohort->birth_frame == sim->frames_done;
}

typedef struct Census {
    uint64_t cohorts;
    uint32_t paints;
    uint64_t tail; // the ring position of the first slot in use
    uint64_t slots, alive, newborn;
} Census;

static Census take_census(const AsSim *sim) {
    Census census = {.tail = sim->pool.head};
    AS_FOR_EACH_LOAD (sim, can, load) {
        census.cohorts += load->cohort_count;
        census.paints += load->cohort_count > 0;
        for (size_t i = 0; i < load->cohort_count; i++) {
            const AsCohort *cohort = &load->cohorts[i];
            if (is_newborn(sim, cohort)) {
                census.newborn += cohort->alive;
                continue;
            }
            census.tail = cohort->start < census.tail ? cohort->start : census.tail;
            census.slots += cohort->batch.count;
            census.alive += cohort->alive;
        }
    }
    return census;
}

uint32_t as_most_paints(const AsSim *sim) {
    uint32_t paints = take_census(sim).paints;
    for (const AsCan *can = sim->cans; can < sim->cans + sim->can_count; can++) {
        paints += can->needs_refill || can->loads[can->load_count - 1].cohort_count == 0;
    }
    return paints;
}

bool as_plan_needs_packing(const AsSim *sim) {
    const Census census = take_census(sim);
    return census.slots - census.alive > census.alive / 4 ||
           !as_pool_has_room(&sim->pool, census.tail, census.newborn);
}

// A large tile keeps a warp's lanes busy; a light load needs small ones to occupy a GPU at all.
static uint32_t tile_size_for(const AsDevice *device, uint64_t particles) {
    if (device->backend == AS_BACKEND_CPU) {
        return AS_CPU_TILE_SIZE;
    }
    uint32_t size = 32;
    while (size < 1024 && particles / size > 32768) {
        size *= 2;
    }
    return size;
}

static int compare_starts(const void *a, const void *b) {
    const uint64_t first = (*(AsCohort *const *)a)->start;
    const uint64_t second = (*(AsCohort *const *)b)->start;
    return (first > second) - (first < second);
}

static void list_cohorts(AsSim *sim, AsParticlePass pass) {
    AsPlan *plan = &sim->plan;
    plan->batch_count = 0;
    plan->paint_count = 0;
    AS_FOR_EACH_LOAD (sim, can, load) {
        for (size_t i = 0; i < load->cohort_count; i++) {
            AsCohort *cohort = &load->cohorts[i];
            if (pass == AS_PASS_PACK_POINTS && is_newborn(sim, cohort)) {
                continue;
            }
            cohort->batch.paint = plan->paint_count;
            cohort->undone = load->undone;
            plan->cohorts[plan->batch_count++] = cohort;
        }
        plan->paint_count += load->cohort_count > 0;
    }
    // Parcels move every frame, so they lie in the order of this list already.
    if (pass == AS_PASS_PACK_POINTS) {
        qsort(plan->cohorts, plan->batch_count, sizeof(AsCohort *), compare_starts);
    }
}

// The position of the first slot still to be read, from a batch on.
static uint64_t tail_from(const AsSim *sim, uint32_t batch) {
    for (; batch < sim->plan.batch_count; batch++) {
        if (!is_newborn(sim, sim->plan.cohorts[batch])) {
            return sim->plan.cohorts[batch]->start;
        }
    }
    return UINT64_MAX;
}

static AsBatch batch_now(const AsSim *sim, const AsCohort *cohort) {
    const uint64_t frames_flown = sim->frames_done - cohort->birth_frame;
    AsBatch batch = cohort->batch;
    batch.from = cohort->start % sim->pool.slots;
    batch.frames_flown = (uint32_t)frames_flown;
    batch.first_age = (float)(cohort->birth_age + (double)frames_flown / AS_FRAMES_PER_SECOND);
    return batch;
}

static bool overtakes(const AsPool *pool, uint64_t tail) {
    return tail < pool->head && pool->head - tail > pool->slots;
}

static bool lay_out(AsSim *sim, AsParticlePass pass, AsError *error) {
    AsPlan *plan = &sim->plan;
    AsBatch *batches = plan->batches.host;
    const bool moves = pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_PACK_POINTS;
    const bool paints = pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_FLY_POINTS;
    uint64_t tail = 0;
    uint32_t tiles = 0;
    AsLaunch *launch = NULL;
    plan->launch_count = 0;
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        AsCohort *cohort = plan->cohorts[i];
        AsBatch batch = batch_now(sim, cohort);
        const bool placed = moves || is_newborn(sim, cohort);
        const uint64_t start = placed ? as_pool_take(&sim->pool, cohort->alive) : cohort->start;
        const uint32_t first_paint = paints ? batch.paint - batch.paint % sim->paper.planes : 0;
        if (!launch || launch->first_paint != first_paint || launch->undone != cohort->undone ||
            (moves && overtakes(&sim->pool, tail))) {
            launch = &plan->launches[plan->launch_count++];
            *launch = (AsLaunch){.first_batch = i,
                                 .first_tile = tiles,
                                 .first_paint = first_paint,
                                 .undone = cohort->undone};
            tail = tail_from(sim, i);
            if (moves && overtakes(&sim->pool, tail)) {
                return as_fail(error, AS_FAILED, "the particle pool has run out of spare slots");
            }
        }
        cohort->start = start;
        batch.to = start % sim->pool.slots;
        batch.from = moves ? batch.from : batch.to;
        batch.first_tile = tiles;
        batches[i] = batch;
        tiles += (batch.count + plan->tile_size - 1) / plan->tile_size;
        launch->end_batch = i + 1;
        launch->tiles = tiles - launch->first_tile;
    }
    return true;
}

bool as_plan_pass(AsSim *sim, AsParticlePass pass, AsError *error) {
    const Census census = take_census(sim);
    if (census.cohorts > MOST_BATCHES) {
        return as_fail(error, AS_FAILED, "more than %u batches of particles are in the air",
                       MOST_BATCHES);
    }
    if ((census.cohorts > sim->plan.room || census.paints > sim->plan.paint_room) &&
        !as_plan_reserve(&sim->plan, &sim->device, 2 * (uint32_t)census.cohorts, 2 * census.paints,
                         error)) {
        error->status = AS_FAILED; // the frame is half made
        return false;
    }
    if (pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_PACK_POINTS) {
        as_pool_rewind(&sim->pool, census.tail, census.alive + census.newborn);
    }
    sim->plan.tile_size = tile_size_for(&sim->device, census.slots + census.newborn);
    list_cohorts(sim, pass);
    return lay_out(sim, pass, error);
}
