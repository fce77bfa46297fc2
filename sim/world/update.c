// Changes a running scene. The new one is made beside the old, borrowing its particles, and takes
// over only when nothing can be refused any more. Managed memory has no realloc, so a pool changes
// size by moving: for a moment, both pools must fit.
#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/cans/sizes.h"
#include "sim/def/check.h"
#include "sim/device/stopwatch.h"
#include "sim/film/pictures.h"
#include "sim/world/air.h"
#include "sim/world/film.h"
#include "sim/world/life.h"
#include "sim/world/needs.h"
#include "sim/world/plan.h"

// Cohorts that move in the same frame must lie together, in the order in which a pass lists them.
// Turn 0 is the main ring's, and the others tell in how many frames some mist moves.
static uint64_t turn_of(const AsSim *sim, const AsCohort *cohort) {
    return cohort->ring == AS_MAIN_RING ? 0
                                        : cohort->stored_frame + AS_MIST_FRAMES - sim->frames_done;
}

static bool move_cohort(AsSim *next, const AsPool *from, AsCohort *cohort, AsError *error) {
    AsSlotRing *ring = &next->pool.rings[cohort->ring];
    const uint64_t from_slot = as_ring_slot(&from->rings[cohort->ring], cohort->start);
    cohort->start = as_ring_take(ring, cohort->batch.count);
    return as_pool_copy(&next->device, &next->pool, as_ring_slot(ring, cohort->start), from,
                        from_slot, cohort->batch.count, error);
}

static bool move_particles(AsSim *next, const AsPool *from, AsError *error) {
    for (uint64_t turn = 0; turn <= AS_MIST_FRAMES; turn++) {
        AS_FOR_EACH_LOAD (next, can, load) {
            for (size_t i = 0; i < load->cohort_count; i++) {
                if (turn_of(next, &load->cohorts[i]) == turn &&
                    !move_cohort(next, from, &load->cohorts[i], error)) {
                    return false;
                }
            }
        }
    }
    return as_device_wait(&next->device, error);
}

static bool lies_in_order(const AsSim *sim) {
    uint64_t starts[AS_MIST_FRAMES + 1] = {0};
    AS_FOR_EACH_LOAD (sim, can, load) {
        for (size_t i = 0; i < load->cohort_count; i++) {
            uint64_t *start = &starts[turn_of(sim, &load->cohorts[i])];
            if (load->cohorts[i].start < *start) {
                return sim->def.model == AS_MODEL_CLASSIC;
            }
            *start = load->cohorts[i].start;
        }
    }
    return true;
}

// `next` starts with the pool and the hit log of the old scene, and ends with its own if it needs
// others; the old ones are then freed. After AS_BAD_INPUT nothing has changed.
static bool fit_pool(AsSim *next, AsError *error) {
    AsPool old = next->pool;
    const AsPool wanted = as_pool_for(next);
    if (wanted.capacity == old.capacity && wanted.slots == old.slots && lies_in_order(next)) {
        return true;
    }
    AsDevice *device = &next->device;
    AsBuffer hit_log = {0};
    next->pool = wanted;
    const uint32_t batches = as_expected_batches(next);
    if (!as_check_needs(next, 0, error) || !as_pool_allocate(&next->pool, device, error) ||
        (next->def.record_hits &&
         !as_buffer_create(device, &hit_log, AS_BUFFER_RESIDENT, as_hit_log_bytes(next), error)) ||
        !as_plan_reserve(&next->plan, device, batches, AS_MAX_CANS, error) ||
        !move_particles(next, &old, error)) {
        as_buffer_destroy(device, &hit_log);
        as_pool_destroy(&next->pool, device);
        next->pool = old;
        return false;
    }
    as_pool_destroy(&old, device);
    as_buffer_destroy(device, &next->hit_log);
    next->hit_log = hit_log;
    return true;
}

bool as_refit_pool(AsSim *sim, AsError *error) {
    sim->refit_frame = 0;
    for (int can = 0; can < sim->can_count; can++) {
        sim->cans[can].carried_over = 0;
    }
    // If there is no room to move, the larger pool still serves.
    return as_pack_points(sim, error) && (fit_pool(sim, error) || error->status == AS_BAD_INPUT);
}

static int successor_of(int old_can, const int *previous, int can_count) {
    for (int can = 0; can < can_count; can++) {
        if (old_can >= 0 && previous[can] == old_can) {
            return can;
        }
    }
    return -1;
}

// The heir's loads are copies that share their cohorts with the old can's.
static bool lend_loads(AsCan *heir, const AsCan *old, AsError *error) {
    if (!AS_MAKE_ROOM(heir->loads, heir->load_room, heir->load_count + old->load_count)) {
        return as_fail(error, AS_BAD_INPUT, "out of memory");
    }
    for (size_t i = 0; i < old->load_count; i++) {
        heir->loads[heir->load_count++] = old->loads[i];
    }
    as_totals_add(&heir->retired, old->retired);
    as_sizes_add(&heir->retired_sizes, &old->retired_sizes);
    as_gaps_add(&heir->retired_gaps, &old->retired_gaps);
    return true;
}

static bool sprays_alike(const AsCan *a, const AsCan *b) {
    // Equal bits are what is asked, and none of the structs has padding.
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison,cert-*)
    return a->refill.rate == b->refill.rate &&
           memcmp(&a->refill.parcel, &b->refill.parcel, sizeof(AsParcelLoad)) == 0 &&
           memcmp(&a->refill.paint, &b->refill.paint, sizeof(AsPaint)) == 0 &&
           a->refill.pigment.id == b->refill.pigment.id;
    // NOLINTEND(bugprone-suspicious-memory-comparison,cert-*)
}

static void carry_on(AsCan *can, const AsCan *old) {
    can->next_id = old->next_id;
    can->air = old->air;
    can->refill.stroke = can->def.steered ? old->refill.stroke : 0;
    can->refill.undone = can->def.steered && old->refill.undone;
    can->needs_refill =
        old->needs_refill || !sprays_alike(can, old) || can->def.steered != old->def.steered;
    // An automatic pool that is sized for spraying without a break holds whatever the can does.
    const bool holds_all = can->def.rate == old->def.rate && can->capacity == old->capacity &&
                           can->def.burst == 0 &&
                           (double)can->capacity > can->def.rate * can->life.max_age_s;
    if (can->def.max_particles == 0) {
        can->carried_over = holds_all ? old->carried_over : as_can_airborne(old);
    }
}

static bool inherit(AsSim *next, const AsSim *old, const int *previous, AsError *error) {
    for (int can = 0; can <= old->can_count; can++) {
        const int heir = successor_of(can, previous, next->can_count);
        if (!lend_loads(&next->cans[heir < 0 ? next->can_count : heir], &old->cans[can], error)) {
            return false;
        }
        if (heir >= 0) {
            carry_on(&next->cans[heir], &old->cans[can]);
        }
    }
    next->cans[next->can_count].needs_refill = true;
    for (int i = 0; i < next->journal.stroke_count; i++) {
        AsStroke *stroke = &next->journal.strokes[i];
        stroke->can = successor_of(stroke->can, previous, next->can_count);
    }
    return true;
}

static bool keeps_boxes(const AsSim *next, const AsSim *old, const int *previous) {
    bool same = as_boxes_needed(next) == old->air.count;
    for (int can = 0; can < as_boxes_needed(next); can++) {
        same = same && previous[can] == can;
    }
    return same;
}

// `next` gets boxes of its own, with the air of the cans that carry on.
static bool move_boxes(AsSim *next, const AsSim *old, const int *previous, AsError *error) {
    next->air = (AsAirBoxes){.cell_updates = old->air.cell_updates};
    bool done = as_check_air_needs(next, error) &&
                as_boxes_allocate(&next->air, &next->device, as_boxes_needed(next), error);
    for (int can = 0; done && can < next->can_count; can++) {
        AsAirBox *box = &next->cans[can].air.box;
        if (next->air.count > 0 && box->length > 0) {
            box->first_node = (uint32_t)can * AS_BOX_CELLS;
            done = as_boxes_copy(&next->device, &next->air, can, &old->air, previous[can], error);
        } else {
            *box = (AsAirBox){0};
        }
    }
    return done && as_device_wait(&next->device, error);
}

static void keep_steering(AsSim *next, AsSim *old, const int *previous) {
    for (int i = 0; i < next->can_count; i++) {
        AsCan *can = &next->cans[i];
        if (previous[i] >= 0 && can->def.steered && old->cans[previous[i]].def.steered) {
            const AsSchedule unused = can->schedule;
            can->schedule = old->cans[previous[i]].schedule;
            old->cans[previous[i]].schedule = unused;
            can->schedule.roll_deg = can->def.roll_deg;
            as_schedule_set_rate(&can->schedule, can->def.rate, as_elapsed_s(next));
        }
    }
}

// A can's new life holds for what it has in the air too. Returns the longest that any particle has.
static double apply_lives(AsSim *sim) {
    double longest_s = 0;
    AS_FOR_EACH_LOAD (sim, can, load) {
        const double life_s =
            as_can_number(sim, can) >= 0 ? can->life.max_age_s : sim->def.max_age_s;
        for (size_t i = 0; i < load->cohort_count; i++) {
            AsBatch *batch = &load->cohorts[i].batch;
            batch->max_age = life_s == AS_AUTO ? batch->max_age : (float)life_s;
            longest_s = fmax(longest_s, batch->max_age);
        }
    }
    return longest_s;
}

// Destroys what the old and the new scene each have their own of. They share the cohorts.
static void drop_scene(AsSim *loser, const AsSim *winner, AsDevice *device) {
    if (loser->air.problems.device != winner->air.problems.device) {
        as_boxes_destroy(&loser->air, device);
    }
    as_buffer_destroy(device, &loser->paper.stencil.mask);
    as_buffer_destroy(device, &loser->size_knots);
    for (int can = 0; loser->cans && can <= loser->can_count; can++) {
        loser->cans[can].load_count = 0;
    }
    as_destroy_cans(loser);
}

static bool check_same_parts(const AsSim *sim, const AsSimDef *def, AsError *error) {
    return as_parts_fingerprint(def) == sim->parts.fingerprint ||
           as_refuse(error, "part", AS_NO_CAN, NULL,
                     "parts cannot change while the scene runs; start it again to change them");
}

static bool check_same_ground(const AsSim *sim, const AsSimDef *def, AsError *error) {
    return as_photo_fingerprint(&def->paper.ground) == sim->paper.photo_fingerprint ||
           as_refuse(error, "paper", AS_NO_CAN, "ground",
                     "cannot change while the scene runs; start it again to change this");
}

static bool change_rules(AsSim *sim, uint64_t old_picture, AsError *error) {
    const AsCoating film = as_coating_of(sim);
    const AsEvent event = {.frame = film.frame,
                           .rules = film.rules,
                           .wipes_card = sim->paper.stencil.picture != old_picture};
    return (sim->journal.replay.is_behind ||
            as_paper_change_rules(&sim->paper, &sim->device, film, event.wipes_card, error)) &&
           as_journal_add_rules(&sim->journal, &sim->paper, &sim->device, event, error);
}

bool as_sim_update(AsSim *sim, const AsSimDef *def, const int *previous, AsError *error) {
    if (!as_sim_def_check(def, error) ||
        !as_check_update(&sim->def, sim->paper.columns, def, previous, error) ||
        !check_same_parts(sim, def, error) || !check_same_ground(sim, def, error) ||
        !as_pack_points(sim, error)) {
        return false;
    }
    AsSimDef kept = *def;
    kept.record_hits = sim->def.record_hits;
    kept.paper.resolution = sim->def.paper.resolution;
    kept.first_frame = sim->def.first_frame;
    AsSim next = *sim;
    next.paper.stencil.mask = (AsBuffer){0};
    next.size_knots = (AsBuffer){0};
    const bool done =
        as_set_up_cans(&next, sim, &kept, error) &&
        as_pack_size_tables(&next.device, def, next.cans, &next.size_knots, error) &&
        inherit(&next, sim, previous, error) &&
        (keeps_boxes(&next, sim, previous) || move_boxes(&next, sim, previous, error)) &&
        as_cut_stencil(&next.paper, &next.device, &def->paper, error) && fit_pool(&next, error);
    if (!done) {
        drop_scene(&next, sim, &next.device);
        sim->device = next.device;
        sim->plan = next.plan;
        return false;
    }
    const uint64_t old_rules = as_rules_fingerprint(sim), old_picture = sim->paper.stencil.picture;
    keep_steering(&next, sim, previous);
    as_life_keep_former(&next, sim);
    drop_scene(sim, &next, &next.device);
    next.hits_logged = 0;
    next.revision++;
    next.refit_frame = next.frames_done + (uint64_t)(apply_lives(&next) * AS_FRAMES_PER_SECOND) + 3;
    *sim = next;
    return as_rules_fingerprint(sim) == old_rules || change_rules(sim, old_picture, error);
}

bool as_sim_reset(AsSim *sim, uint64_t seed, AsError *error) {
    as_journal_destroy(&sim->journal, &sim->device);
    as_can_destroy(&sim->cans[sim->can_count]);
    sim->cans[sim->can_count] = (AsCan){0};
    sim->def.seed = seed;
    sim->frames_done = sim->refit_frame = sim->sub_steps = sim->air.cell_updates =
        sim->hits_logged = 0;
    sim->pool.rings[AS_MAIN_RING].head = sim->pool.rings[AS_MIST_RING].head = 0;
    bool done = true;
    for (int can = 0; done && can < sim->can_count; can++) {
        done = as_can_rewind(&sim->cans[can], &sim->def, error);
    }
    if (!done || !fit_pool(sim, error)) {
        error->status = AS_FAILED; // the old run is gone
        return false;
    }
    done = as_sim_clear_paper(sim, error);
    memset(sim->device.stopwatch->stage_s, 0, sizeof sim->device.stopwatch->stage_s);
    return done;
}
