#include "sim/world/plan.h"

#include "sim/base/error.h"
#include "sim/flight/batch.h"
#include "sim/world/air.h"

#include <stdlib.h>

#define MOST_BATCHES (1U << 26)

// A GPU stores classic particles in one frame of this many. A CPU is bound by arithmetic, and
// stores them in each. The bits are the same either way.
#define POINT_FRAMES 4

#define STEPS_IN_AN_AGE 8

static bool is_newborn(const AsSim *sim, const AsCohort *cohort) {
    return cohort->birth_frame == sim->frames_done;
}

typedef struct Census {
    uint64_t cohorts;
    uint32_t paints;
    uint64_t tails[AS_RINGS]; // the position of the first slot in use
    uint64_t slots, alive, newborn, young;
} Census;

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static Census take_census(const AsSim *sim) {
    const AsSlotRing *rings = sim->pool.rings;
    Census census = {.tails = {rings[AS_MAIN_RING].head, rings[AS_MIST_RING].head}};
    AS_FOR_EACH_LOAD (sim, can, load) {
        census.cohorts += load->cohort_count;
        census.paints += load->cohort_count > 0;
        for (size_t i = 0; i < load->cohort_count; i++) {
            const AsCohort *cohort = &load->cohorts[i];
            census.young += cohort->ring == AS_MAIN_RING ? cohort->alive : 0;
            if (is_newborn(sim, cohort)) {
                census.newborn += cohort->alive;
                continue;
            }
            census.tails[cohort->ring] = earlier(census.tails[cohort->ring], cohort->start);
            census.slots += cohort->batch.count;
            census.alive += cohort->alive;
        }
    }
    return census;
}

bool as_plan_needs_packing(const AsSim *sim) {
    const Census census = take_census(sim);
    return census.slots - census.alive > census.alive / 4 ||
           !as_pool_has_room(&sim->pool, census.tails[AS_MAIN_RING], census.newborn);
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

// Drying and the jet's decay go by age, so mist takes sub-steps of a small share of that. They
// divide its flight evenly, with a little to spare for rounding.
static float longest_step_of(const AsBatch *batch) {
    const uint32_t frames = batch->frames_behind + 1;
    const uint32_t age = batch->frames_flown + 1;
    const uint32_t steps = (STEPS_IN_AN_AGE * frames + age - 1) / age;
    return 1.001f * as_frames_to_seconds(frames) / (float)(steps < frames ? steps : frames);
}

AsBatch as_batch_at(const AsSim *sim, const AsCohort *cohort, uint64_t frame) {
    const uint64_t frames_flown = frame - cohort->birth_frame;
    AsBatch batch = cohort->batch;
    batch.from = as_ring_slot(&sim->pool.rings[cohort->ring], cohort->start);
    batch.frames_flown = (uint32_t)frames_flown;
    batch.frames_behind = (uint32_t)(frame - cohort->stored_frame);
    batch.first_age = (float)(cohort->birth_age + (double)frames_flown / AS_FRAMES_PER_SECOND);
    batch.longest_step = longest_step_of(&batch);
    return batch;
}

// Real mist thins out without end. Left whole until it expires, it would show a hard rim.
static float fade_of(const AsSim *sim, const AsBatch *batch, AsParticlePass pass) {
    const float age = as_frames_to_seconds(batch->frames_flown - (pass == AS_PASS_DRAW));
    const float left = as_max(1 - age / batch->max_age, 0);
    return sim->def.model == AS_MODEL_SPRAY ? left * left * (3 - 2 * left) : 1;
}

// `number` takes the batches of classic particles in turns, which keeps the frames even.
static AsErrand errand_for(const AsSim *sim, const AsCohort *cohort, AsParticlePass pass,
                           uint32_t number) {
    const uint64_t frames_flown = sim->frames_done - cohort->birth_frame;
    const uint64_t frames_due = sim->frames_done - cohort->stored_frame + 1;
    const uint64_t life = as_life_in_frames(cohort->batch.max_age);
    if (pass == AS_PASS_FLY_PARCELS) {
        if (frames_flown >= life) {
            return AS_FLY_OUT;
        }
        return cohort->ring == AS_MIST_RING && frames_due < AS_MIST_FRAMES ? AS_REST : AS_FLY;
    }
    const bool rests = pass == AS_PASS_FLY_POINTS && sim->device.backend == AS_BACKEND_CUDA &&
                       frames_flown > 0 && frames_flown + 2 < life && frames_due < POINT_FRAMES &&
                       (sim->frames_done + number) % POINT_FRAMES != 0;
    return rests ? AS_REST : AS_FLY;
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
            cohort->batch.errand = errand_for(sim, cohort, pass, plan->batch_count);
            cohort->batch.is_in_box = as_is_in_box(sim, can, cohort);
            cohort->undone = load->undone;
            plan->cohorts[plan->batch_count++] = cohort;
        }
        plan->paint_count += load->cohort_count > 0;
    }
    // Parcels that move in this frame lie in the order of this list already.
    if (pass == AS_PASS_PACK_POINTS) {
        qsort(plan->cohorts, plan->batch_count, sizeof(AsCohort *), compare_starts);
    }
}

// For each ring, the position of the first slot that a launch from `first_batch` on must not
// write over.
static void find_tails(const AsSim *sim, uint32_t first_batch, uint64_t tails[AS_RINGS]) {
    tails[AS_MAIN_RING] = tails[AS_MIST_RING] = UINT64_MAX;
    for (uint32_t i = 0; i < sim->plan.batch_count; i++) {
        const AsCohort *cohort = sim->plan.cohorts[i];
        if ((i >= first_batch || cohort->batch.errand == AS_REST) && !is_newborn(sim, cohort)) {
            tails[cohort->ring] = earlier(tails[cohort->ring], cohort->start);
        }
    }
}

static bool overtakes(const AsPool *pool, const uint64_t tails[AS_RINGS], int ring) {
    const uint64_t head = pool->rings[ring].head;
    return tails[ring] < head && head - tails[ring] > pool->rings[ring].slots;
}

static bool takes_slots(const AsSim *sim, const AsCohort *cohort, AsParticlePass pass) {
    return pass == AS_PASS_FLY_PARCELS ? cohort->batch.errand == AS_FLY
                                       : pass == AS_PASS_PACK_POINTS || is_newborn(sim, cohort);
}

// That it is in after the pass.
static int ring_for(const AsCohort *cohort, const AsBatch *batch, AsParticlePass pass) {
    const bool turns_mist = pass == AS_PASS_FLY_PARCELS && batch->errand == AS_FLY &&
                            batch->frames_flown + 1 >= as_youth_in_frames(batch->max_age);
    return turns_mist ? AS_MIST_RING : cohort->ring;
}

// Resting mist that is not drawn needs none.
static uint32_t tiles_for(const AsPlan *plan, const AsBatch *batch, AsParticlePass pass,
                          bool drawn) {
    const bool is_idle = pass == AS_PASS_FLY_PARCELS && batch->errand == AS_REST && !drawn;
    return is_idle ? 0 : (batch->count + plan->tile_size - 1) / plan->tile_size;
}

static bool lay_out(AsSim *sim, AsParticlePass pass, bool draws, AsError *error) {
    AsPlan *plan = &sim->plan;
    AsBatch *batches = plan->batches.host;
    const bool moves = pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_PACK_POINTS;
    const bool paints = pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_FLY_POINTS;
    uint64_t tails[AS_RINGS] = {0};
    uint32_t tiles = 0;
    AsLaunch *launch = NULL;
    plan->launch_count = 0;
    for (uint32_t i = 0; i < plan->batch_count; i++) {
        AsCohort *cohort = plan->cohorts[i];
        AsBatch batch = as_batch_at(sim, cohort, sim->frames_done);
        const bool placed = takes_slots(sim, cohort, pass);
        const int ring = ring_for(cohort, &batch, pass);
        const uint64_t start =
            placed ? as_ring_take(&sim->pool.rings[ring], cohort->alive) : cohort->start;
        const uint32_t first_paint = paints ? batch.paint - batch.paint % sim->paper.planes : 0;
        if (!launch || launch->first_paint != first_paint || launch->undone != cohort->undone ||
            (moves && overtakes(&sim->pool, tails, ring))) {
            launch = &plan->launches[plan->launch_count++];
            *launch = (AsLaunch){.first_batch = i,
                                 .first_tile = tiles,
                                 .first_paint = first_paint,
                                 .undone = cohort->undone};
            find_tails(sim, i, tails);
            if (moves && overtakes(&sim->pool, tails, ring)) {
                return as_fail(error, AS_FAILED, "the particle pool has run out of spare slots");
            }
        }
        cohort->ring = ring;
        cohort->start = start;
        if (pass != AS_PASS_DRAW && batch.errand != AS_REST) {
            cohort->stored_frame = sim->frames_done + paints;
        }
        batch.to = as_ring_slot(&sim->pool.rings[ring], start);
        batch.from = moves ? batch.from : batch.to;
        batch.fade = fade_of(sim, &batch, pass);
        batch.first_tile = tiles;
        batches[i] = batch;
        tiles += tiles_for(plan, &batch, pass, draws && !cohort->undone);
        launch->end_batch = i + 1;
        launch->tiles = tiles - launch->first_tile;
    }
    return true;
}

bool as_plan_pass(AsSim *sim, AsParticlePass pass, bool draws, AsError *error) {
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
    if (!as_paper_add_planes(&sim->paper, &sim->device, census.paints, error)) {
        return false;
    }
    if (pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_PACK_POINTS) {
        as_ring_rewind(&sim->pool.rings[AS_MAIN_RING], census.tails[AS_MAIN_RING], census.young);
    }
    if (pass == AS_PASS_FLY_PARCELS) { // all that is in the air may get there before the tail moves
        as_ring_rewind(&sim->pool.rings[AS_MIST_RING], census.tails[AS_MIST_RING],
                       census.alive + census.newborn);
    }
    // Among parts, a large tile of young parcels would outlast all the others.
    sim->plan.tile_size = tile_size_for(
        &sim->device, sim->parts.count > 0 ? census.young : census.slots + census.newborn);
    list_cohorts(sim, pass);
    return lay_out(sim, pass, draws, error);
}
