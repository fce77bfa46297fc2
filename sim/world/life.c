#include "sim/world/life.h"

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/cans/sizes.h"
#include "sim/flight/alone.h"
#include "sim/world/state.h"

#include <stdlib.h>

#define CLASSIC_LIFE_S 60

#define POSES 256
#define STEERED_REACH_M 0.4 // a steered can is tried from its own pose to this much farther back

// The trial ends early if the shortest life will do. With these sizes, a life that loses 1 % of
// the paint passes in under one trial of a hundred.
#define FEWEST_PARCELS 512
#define MOST_PARCELS 4096
#define PARCELS_FOR_ONE_LATE 200

// A parcel is flown from one age to the next of 1/16 s times a power of 2^(1/4).
#define SPANS_PER_DOUBLING 4
#define FIRST_SPAN (-4 * SPANS_PER_DOUBLING)
#define DOUBLINGS 10        // to the longest life, 1024 s
#define MOST_SUB_STEPS 4000 // after which a parcel counts as trapped in an eddy

typedef struct Pose {
    AsVec3 position, direction, wide;
} Pose;

typedef struct Trial {
    AsFlight flight;
    AsNozzle nozzle;
    Pose poses[POSES];
} Trial;

// Evenly spread over the time that the can sprays. False if it never does.
static bool sample_poses(AsSchedule schedule, const AsBasis *basis, bool steered, Pose *poses) {
    AsBirths births = {.count = POSES};
    const double until_s = isfinite(schedule.stop_s) ? schedule.stop_s : 2 * schedule.start_s + 1;
    if (!steered) {
        AsSchedule dry_run = schedule;
        dry_run.rate = 0;
        as_schedule_next(&dry_run, until_s, &births);
        schedule.rate = POSES / as_schedule_sprayed_s(&dry_run, until_s);
        births.count = 0;
    }
    for (int i = 0; i < POSES; i++) {
        if (births.count == 0 &&
            !(isfinite(schedule.rate) && as_schedule_next(&schedule, until_s, &births))) {
            return false;
        }
        const AsPose pose = as_schedule_pose(&schedule, births.leg, births.first_s);
        births.count--;
        births.first_s += births.interval_s;
        const double back = steered ? STEERED_REACH_M * i / POSES : 0;
        const AsVector position = as_vector_mix(pose.position, 1, pose.direction, -back);
        poses[i] = (Pose){as_narrow(as_point_in(basis, position)),
                          as_narrow(as_direction_in(basis, pose.direction)),
                          as_narrow(as_schedule_fan_axis(&schedule, pose))};
    }
    return true;
}

// Its random numbers are always the same, so a life depends on neither the seed nor other cans.
static AsParcel emit(const Trial *trial, uint32_t number) {
    const Pose *pose = &trial->poses[number % POSES];
    const AsNozzle *nozzle = &trial->nozzle;
    const AsBatch batch = {.first_id = number,
                           .key = {0x9e3779b9U, 0x7f4a7c15U},
                           .position = pose->position,
                           .direction = pose->direction,
                           .wide = pose->wide};
    const uint32_t tag = nozzle->knots > 0 ? as_measured_tag(&trial->flight, &batch, nozzle, 0)
                                           : as_newborn_tag(&batch, nozzle, 0);
    AsParcel parcel = as_parcel_emit(&trial->flight, &batch, nozzle, tag);
    if (nozzle->fan_reach > 0.0f) {
        as_fan_out(&batch, nozzle, tag, &parcel);
    }
    return parcel;
}

typedef struct Fate {
    int doublings; // how often a life of 1 s must double for the parcel to have left the air
    bool painted;  // it landed on the paper or a part
} Fate;

static Fate fly(const Trial *trial, uint32_t number) {
    AsParcel parcel = emit(trial, number);
    uint32_t cell = AS_NOWHERE;
    float age = 0.0f;
    int steps = 0;
    for (int span = FIRST_SPAN; span <= DOUBLINGS * SPANS_PER_DOUBLING; span++) {
        parcel.time_left = as_exp2((float)span / SPANS_PER_DOUBLING) - age;
        age += parcel.time_left;
        for (; parcel.time_left > 0.0f && steps < MOST_SUB_STEPS; steps++) {
            as_sub_step_alone(&trial->flight, &trial->nozzle, &parcel, &cell);
        }
        if (parcel.time_left < 0.0f) {
            const AsVec3 on_wall = as_sub(parcel.position, trial->flight.paper.center);
            return (Fate){span > 0 ? (span - 1) / SPANS_PER_DOUBLING + 1 : 0,
                          cell != AS_NOWHERE || as_texel_at(&trial->flight, on_wall) != AS_NOWHERE};
        }
    }
    return (Fate){DOUBLINGS, false};
}

static int doublings_needed(const Fate *fates, int count) {
    int painted[DOUBLINGS + 1] = {0};
    for (const Fate *fate = fates; fate < fates + count; fate++) {
        painted[fate->doublings] += fate->painted;
    }
    int may_lose = count / PARCELS_FOR_ONE_LATE - 2;
    int doublings = DOUBLINGS;
    for (; doublings > 0 && painted[doublings] <= may_lose; doublings--) {
        may_lose -= painted[doublings];
    }
    return doublings;
}

static void try_out(const Trial *trial, int threads, AsLife *life) {
    Fate fates[MOST_PARCELS];
    int flown = 0;
    int doublings = DOUBLINGS;
    for (int goal = FEWEST_PARCELS; doublings > 0 && goal <= MOST_PARCELS; goal *= 2) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 64)
        for (int number = flown; number < goal; number++) {
            fates[number] = fly(trial, (uint32_t)number);
        }
        flown = goal;
        doublings = doublings_needed(fates, flown);
    }
    life->max_age_s = exp2(doublings);
    life->mean_stay_s = 0;
    for (const Fate *fate = fates; fate < fates + flown; fate++) {
        life->mean_stay_s += fmin(exp2(fate->doublings), life->max_age_s) / flown;
    }
}

// Of all that can differ between two trials of one simulation.
static uint64_t fingerprint_of(const Trial *trial) {
    uint64_t hash = AS_EMPTY_HASH;
    as_hash_words(&hash, &trial->flight.atmosphere, sizeof trial->flight.atmosphere);
    as_hash_words(&hash, &trial->nozzle, sizeof trial->nozzle);
    as_hash_words(&hash, trial->flight.size_knots, trial->nozzle.knots * sizeof(AsSizeKnot));
    as_hash_words(&hash, trial->poses, sizeof trial->poses);
    return hash;
}

static bool recall(const AsSim *sim, AsLife *life) {
    for (int can = 0; sim && can < sim->can_count; can++) {
        if (sim->cans[can].life.trial == life->trial) {
            *life = sim->cans[can].life;
            return true;
        }
    }
    return false;
}

bool as_life_for(const AsSim *sim, const AsSim *before, const AsCanDef *can, AsLife *life,
                 AsError *error) {
    const AsSimDef *scene = &sim->def;
    *life = (AsLife){.max_age_s = can->max_age_s != AS_AUTO ? can->max_age_s : scene->max_age_s,
                     .mean_stay_s = INFINITY};
    if (life->max_age_s != AS_AUTO) {
        return true;
    }
    if (scene->model == AS_MODEL_CLASSIC) {
        life->max_age_s = CLASSIC_LIFE_S;
        return true;
    }
    life->max_age_s = 1;
    Trial trial = {.flight = as_flight_of(sim), .nozzle = as_paint_of(scene, can).nozzle};
    AsSchedule schedule;
    if (!as_schedule_create(&schedule, scene, can, error)) {
        return false;
    }
    const bool sprays = sample_poses(schedule, &sim->model_basis, can->steered, trial.poses);
    as_schedule_destroy(&schedule);
    if (!sprays || !(scene->paper.enabled || sim->parts.count > 0)) {
        return true;
    }
    AsSizeKnot *knots = calloc(trial.nozzle.knots + 1, sizeof *knots);
    if (!knots) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for a size table");
    }
    as_write_size_knots(can, &trial.nozzle, knots);
    trial.flight.size_knots = knots;
    trial.flight.parts = as_parts_host_view(&sim->parts);
    life->trial = fingerprint_of(&trial);
    if (!recall(sim, life) && !recall(before, life)) {
        try_out(&trial, sim->device.threads, life);
    }
    free(knots);
    return true;
}
