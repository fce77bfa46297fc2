#include "sim/cans/can.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#define BATCHES_IN_A_FULL_POOL 128
#define LIKE_FLOWS 0.05 // flows that differ by this share have one jet, to 2.5 % of its speed

// Each shell has half the particles of the one outside it, rounded down.
static uint64_t burst_total(uint64_t outermost) {
    return 2 * outermost - (uint64_t)__builtin_popcountll(outermost);
}

// Room for those of every age, and for one frame's newborn, who arrive before the oldest leave.
// Few parcels need all of a long life, and those of a still can all stay about as long as its
// trial's.
static uint64_t enough_for_rate(const AsCan *can) {
    const AsSchedule *schedule = &can->schedule;
    const bool is_still = !can->def.steered && can->def.path_rows == 0;
    const double usual_s = is_still ? 2 * can->life.mean_stay_s + 100 / schedule->rate : INFINITY;
    const double life_s = (double)as_life_in_frames(can->life.max_age_s) / AS_FRAMES_PER_SECOND;
    const double stay_s = fmin(life_s * (1 + 1e-6), usual_s);
    const double spraying_s =
        can->def.steered ? INFINITY : fmax(schedule->stop_s - schedule->start_s, 0);
    const double lasting_s = fmin(spraying_s, stay_s + 1.0 / AS_FRAMES_PER_SECOND);
    return (uint64_t)ceil(schedule->rate * lasting_s) + 2 + burst_total(can->pending_burst);
}

// Where batches are cut affects rounding. Going by the can's own settings, and not by its path or
// the other cans, makes a replay round as the painting by hand did.
static uint32_t largest_batch_for(const AsCanDef *def, double max_age_s) {
    const double airborne = def->max_particles ? (double)def->max_particles
                                               : def->rate * max_age_s + 2 * (double)def->burst;
    return (uint32_t)fmin(airborne / BATCHES_IN_A_FULL_POOL + 256, AS_LARGEST_BATCH);
}

static void fill(AsCan *can, const AsSimDef *scene, uint64_t frames_done) {
    const double now_s = (double)(scene->first_frame + frames_done) / AS_FRAMES_PER_SECOND;
    const bool bursts = scene->model == AS_MODEL_CLASSIC && can->def.start_s >= now_s;
    can->pending_burst = bursts ? can->def.burst : 0;
    can->needs_refill = true;
    can->capacity = can->def.max_particles ? can->def.max_particles : enough_for_rate(can);
}

bool as_can_create(AsCan *can, const AsSimDef *scene, const AsCanDef *def, AsLife life,
                   double texel_size, uint64_t frames_done, AsError *error) {
    *can = (AsCan){.def = *def,
                   .life = life,
                   .largest_batch = largest_batch_for(def, life.max_age_s),
                   .refill = {.paint = as_paint_of(scene, def),
                              .pigment = as_pigment_of(scene, def, texel_size),
                              .color = def->color,
                              .rate = def->rate,
                              .parcel = as_parcel_load(scene, def)}};
    can->def.path = NULL;
    can->def.path_roll_deg = NULL;
    can->def.path_flow_g_s = NULL;
    can->def.size_table = NULL;
    if (!as_schedule_create(&can->schedule, scene, def, error)) {
        return false;
    }
    AsBirths skipped;
    while (as_schedule_next(&can->schedule, (double)frames_done / AS_FRAMES_PER_SECOND, &skipped)) {
    }
    fill(can, scene, frames_done);
    return true;
}

bool as_can_rewind(AsCan *can, const AsSimDef *scene, AsError *error) {
    AsCan fresh = {.def = can->def,
                   .life = can->life,
                   .largest_batch = can->largest_batch,
                   .refill = can->refill};
    fresh.refill.stroke = 0;
    fresh.refill.undone = false;
    if (!can->def.steered) {
        fresh.schedule = can->schedule;
        can->schedule = (AsSchedule){0};
        as_schedule_rewind(&fresh.schedule);
    } else if (!as_schedule_create(&fresh.schedule, scene, &can->def, error)) {
        return false;
    }
    fill(&fresh, scene, 0);
    as_can_destroy(can);
    *can = fresh;
    return true;
}

void as_can_destroy(AsCan *can) {
    as_schedule_destroy(&can->schedule);
    for (size_t i = 0; i < can->load_count; i++) {
        free(can->loads[i].cohorts);
    }
    free(can->loads);
}

// The SplitMix64 finaliser.
static uint64_t mix64(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static AsRandomKey key_for(const AsEmission *emission, uint64_t id) {
    const uint64_t place = (uint64_t)emission->can_index << 32 | id >> 32;
    const uint64_t bits = mix64(mix64(emission->seed + 0x9e3779b97f4a7c15U) ^ mix64(place + 1));
    return (AsRandomKey){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

static AsVec3 step_between(AsVector first, AsVector last, uint32_t count) {
    const double share = count > 1 ? 1.0 / (count - 1) : 0;
    return as_narrow(as_vector_mix(last, share, first, -share));
}

static void aim_fan(AsBatch *batch, AsVector first, AsVector last) {
    // Half a turn gives the same fan, and mixing opposite axes would give none.
    const double sign = as_vector_dot(first, last) < 0 ? -1 : 1;
    batch->wide = as_narrow(first);
    batch->wide_step = step_between(first, as_vector_mix(last, sign, last, 0), batch->count);
}

static AsCohort cohort_of(const AsCan *can, const AsEmission *emission, AsBirths births) {
    const AsBasis *basis = emission->model_basis;
    const uint32_t count = (uint32_t)births.count;
    const double last_s = births.first_s + (count - 1) * births.interval_s;
    const AsPose first = as_schedule_pose(&can->schedule, births.leg, births.first_s);
    const AsPose last = as_schedule_pose(&can->schedule, births.leg, last_s);
    const AsVector position = as_point_in(basis, first.position);
    const AsVector direction = as_direction_in(basis, first.direction);
    AsCohort cohort = {
        .batch = {.count = count,
                  .key = key_for(emission, can->next_id),
                  .first_id = can->next_id,
                  .age_step = count > 1 ? (float)-births.interval_s : 0.0f,
                  .max_age = (float)can->life.max_age_s,
                  .position = as_narrow(position),
                  .position_step = step_between(position, as_point_in(basis, last.position), count),
                  .direction = as_narrow(direction),
                  .direction_step =
                      step_between(direction, as_direction_in(basis, last.direction), count)},
        .birth_frame = emission->frame,
        .stored_frame = emission->frame,
        .birth_age = (double)(emission->frame + 1) / AS_FRAMES_PER_SECOND - births.first_s,
        .alive = count,
    };
    if (can->def.fan_deg > 0) {
        aim_fan(&cohort.batch, as_schedule_fan_axis(&can->schedule, first),
                as_schedule_fan_axis(&can->schedule, last));
    }
    return cohort;
}

// A load has one jet, so a flow that varies along the path takes several.
static AsPaintLoad *load_for(AsCan *can, double flow_share, AsError *error) {
    for (size_t i = can->load_count; i-- > 0;) {
        AsPaintLoad *load = &can->loads[i];
        load->is_open = load->is_open && !can->needs_refill;
        if (load->is_open && fabs(load->flow_share - flow_share) <= LIKE_FLOWS * flow_share) {
            return load;
        }
    }
    if (!AS_MAKE_ROOM(can->loads, can->load_room, can->load_count + 1)) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    AsPaintLoad *load = &can->loads[can->load_count++];
    *load = can->refill;
    load->paint.nozzle = as_throttled(load->paint.nozzle, flow_share);
    load->flow_share = flow_share;
    load->is_open = true;
    can->needs_refill = false;
    return load;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// `shell` is true for one shell of a burst, and false for a stream.
static bool admit(AsCan *can, const AsEmission *emission, AsBirths births, double radius,
                  bool shell, AsError *error) {
    AsPaintLoad *load = load_for(can, as_schedule_flow_share(&can->schedule, births.leg), error);
    if (!load) {
        return false;
    }
    const uint64_t room = can->capacity + can->carried_over;
    const uint64_t admitted = smaller(births.count, room - smaller(as_can_airborne(can), room));
    for (uint64_t done = 0; done < admitted;) {
        // A batch has one key, and the key changes with the upper half of the number.
        const uint64_t until_next_key = ((uint64_t)1 << 32) - (uint32_t)can->next_id;
        AsBirths part = births;
        part.count = smaller(smaller(admitted - done, can->largest_batch), until_next_key);
        part.first_s += (double)done * births.interval_s;

        AsCohort cohort = cohort_of(can, emission, part);
        cohort.batch.radius = (float)radius;
        if (shell) {
            cohort.batch.first_share = (float)((double)done / (double)births.count);
            cohort.batch.share_step = (float)(1 / (double)births.count);
        }
        if (!as_load_append(load, cohort, error)) {
            return false;
        }
        can->next_id += part.count;
        done += part.count;
    }
    can->next_id += births.count - admitted;
    load->ledger.emitted += admitted;
    load->ledger.airborne += admitted;
    load->ledger.refused += births.count - admitted;
    return true;
}

bool as_can_emit(AsCan *can, const AsEmission *emission, AsError *error) {
    AsSchedule *schedule = &can->schedule;
    const double until_s = (double)(emission->frame + 1) / AS_FRAMES_PER_SECOND;
    double radius = can->def.radius;
    for (; can->pending_burst > 0 && schedule->start_s < until_s; can->pending_burst /= 2) {
        const AsBirths shell = {can->pending_burst, schedule->start_s, 0,
                                as_schedule_leg_at(schedule, schedule->start_s)};
        if (!admit(can, emission, shell, radius, true, error)) {
            return false;
        }
        radius /= 2;
    }
    AsBirths births;
    while (as_schedule_next(schedule, until_s, &births)) {
        if (!admit(can, emission, births, can->def.radius, false, error)) {
            return false;
        }
    }
    return true;
}

void as_can_retire_loads(AsCan *can, uint64_t first_kept_stroke) {
    size_t kept = 0;
    for (size_t i = 0; i < can->load_count; i++) {
        AsPaintLoad *load = &can->loads[i];
        const bool is_current = i + 1 == can->load_count && !can->needs_refill;
        if (is_current || load->cohort_count > 0 || load->stroke >= first_kept_stroke) {
            can->loads[kept++] = *load;
        } else {
            const AsSizes sizes = as_load_sizes(load);
            const AsGaps gaps = as_load_gaps(load);
            as_sizes_add(&can->retired_sizes, &sizes);
            as_gaps_add(&can->retired_gaps, &gaps);
            as_totals_add(&can->retired, as_load_totals(load));
            free(load->cohorts);
        }
    }
    can->load_count = kept;
}

void as_can_drop_stroke(AsCan *can, uint64_t stroke) {
    size_t kept = 0;
    for (size_t i = 0; i < can->load_count; i++) {
        if (can->loads[i].stroke == stroke) {
            free(can->loads[i].cohorts);
            can->needs_refill = true;
        } else {
            can->loads[kept++] = can->loads[i];
        }
    }
    can->load_count = kept;
}

AsTotals as_can_totals(const AsCan *can) {
    AsTotals totals = can->retired;
    for (size_t i = 0; i < can->load_count; i++) {
        as_totals_add(&totals, as_load_totals(&can->loads[i]));
    }
    return as_totals_finish(totals);
}

uint64_t as_can_airborne(const AsCan *can) {
    uint64_t airborne = 0;
    for (size_t i = 0; i < can->load_count; i++) {
        airborne += can->loads[i].ledger.airborne;
    }
    return airborne;
}

uint64_t as_can_slots(const AsCan *can) {
    const uint64_t room = can->capacity + can->carried_over;
    const uint64_t airborne = as_can_airborne(can);
    return airborne > room ? airborne : room;
}

// Those from before an edit may have been born at another rate, or to a longer youth.
uint64_t as_can_young_slots(const AsCan *can) {
    uint64_t alike = 0, others = 0;
    for (size_t k = 0; k < can->load_count; k++) {
        const AsPaintLoad *load = &can->loads[k];
        uint64_t *young = load->rate == can->def.rate ? &alike : &others;
        for (size_t i = 0; i < load->cohort_count; i++) {
            *young += load->cohorts[i].ring == AS_MAIN_RING ? load->cohorts[i].alive : 0;
        }
    }
    const double youth_s = (double)as_youth_in_frames(can->life.max_age_s) / AS_FRAMES_PER_SECOND;
    const uint64_t births = (uint64_t)ceil(can->def.rate * youth_s) + 2;
    return smaller(others + births + (alike > births ? alike : 0), as_can_slots(can));
}

double as_can_next_birth_s(const AsCan *can, double until_s) {
    AsSchedule ahead = can->schedule;
    AsBirths births;
    const double stream_s = as_schedule_next(&ahead, until_s, &births) ? births.first_s : until_s;
    return can->pending_burst > 0 ? fmin(ahead.start_s, stream_s) : stream_s;
}

double as_can_stop_time(const AsCan *can) {
    const AsSchedule *schedule = &can->schedule;
    const double burst_s = can->def.burst > 0 ? schedule->start_s : 0;
    return fmax(burst_s, schedule->rate > 0 ? schedule->stop_s : 0);
}
