#include "sim/world/trial.h"

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/cans/sizes.h"
#include "sim/flight/alone.h"

#include <stdlib.h>

#define STEERED_REACH_M 0.4 // a steered can is tried from its own pose to this much farther back

// A parcel is flown from one age to the next of 1/16 s times a power of 2^(1/4).
#define SPANS_PER_DOUBLING 4
#define FIRST_SPAN (-4 * SPANS_PER_DOUBLING)
#define MOST_SUB_STEPS 4000 // after which a parcel counts as trapped in an eddy

// Evenly spread over the time that the can sprays. False if it never does. One that does not stop
// is followed until the parts have shown it all their poses.
static bool sample_poses(AsSchedule schedule, const AsSim *sim, bool steered, AsTrial *trial) {
    const AsBasis *basis = &sim->model_basis;
    const double clock_start_s = (double)sim->def.first_frame / AS_FRAMES_PER_SECOND;
    const double tour_s = sim->parts.bodies.tour_s;
    AsBirths births = {.count = AS_TRIAL_POSES};
    const double until_s = isfinite(schedule.stop_s)
                               ? schedule.stop_s
                               : fmax(2 * schedule.start_s + 1, schedule.start_s + tour_s);
    if (!steered) {
        AsSchedule dry_run = schedule;
        dry_run.rate = 0;
        as_schedule_next(&dry_run, until_s, &births);
        schedule.rate = AS_TRIAL_POSES / as_schedule_sprayed_s(&dry_run, until_s);
        births.count = 0;
    }
    for (int i = 0; i < AS_TRIAL_POSES; i++) {
        if (births.count == 0 &&
            !(isfinite(schedule.rate) && as_schedule_next(&schedule, until_s, &births))) {
            return false;
        }
        const AsPose pose = as_schedule_pose(&schedule, births.leg, births.first_s);
        if (as_has_motion(&trial->flight.parts)) {
            trial->times_s[i] =
                steered ? tour_s * fmod(0.381966 * i, 1) : clock_start_s + births.first_s;
        }
        births.count--;
        births.first_s += births.interval_s;
        const double back = steered ? STEERED_REACH_M * i / AS_TRIAL_POSES : 0;
        const AsVector position = as_vector_mix(pose.position, 1, pose.direction, -back);
        trial->poses[i] = (AsTrialPose){as_narrow(as_point_in(basis, position)),
                                        as_narrow(as_direction_in(basis, pose.direction)),
                                        as_narrow(as_schedule_fan_axis(&schedule, pose))};
    }
    return true;
}

bool as_trial_start(AsTrial *trial, const AsSim *sim, const AsCanDef *can, AsError *error) {
    *trial = (AsTrial){.flight = as_flight_of(sim), .paint = as_paint_of(&sim->def, can)};
    trial->flight.parts = as_parts_host_view(&sim->parts);
    trial->flight.air_nodes = NULL;
    AsSimDef unsolved = sim->def;
    unsolved.air.model = AS_AIR_JET;
    trial->flight.atmosphere = as_atmosphere_of(&unsolved, &sim->model_basis);
    AsSizeKnot *knots = calloc(trial->paint.nozzle.knots + 1, sizeof *knots);
    trial->flight.size_knots = knots;
    if (!knots) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for a size table");
    }
    as_write_size_knots(can, &trial->paint.nozzle, knots);
    AsSchedule schedule;
    if (!as_schedule_create(&schedule, &sim->def, can, error)) {
        return false;
    }
    trial->can_paint = sample_poses(schedule, sim, can->steered, trial) &&
                       (sim->def.paper.enabled || sim->parts.count > 0);
    as_schedule_destroy(&schedule);
    return true;
}

void as_trial_end(AsTrial *trial) {
    free((void *)trial->flight.size_knots);
}

uint64_t as_trial_fingerprint(const AsTrial *trial) {
    uint64_t hash = AS_EMPTY_HASH;
    as_hash_words(&hash, &trial->flight.atmosphere, sizeof trial->flight.atmosphere);
    as_hash_words(&hash, &trial->paint.nozzle, sizeof trial->paint.nozzle);
    as_hash_words(&hash, trial->flight.size_knots, trial->paint.nozzle.knots * sizeof(AsSizeKnot));
    as_hash_words(&hash, trial->poses, sizeof trial->poses);
    as_hash_words(&hash, trial->times_s, sizeof trial->times_s);
    return hash;
}

static AsParcel emit(const AsTrial *trial, uint32_t number) {
    const AsTrialPose *pose = &trial->poses[number % AS_TRIAL_POSES];
    const AsNozzle *nozzle = &trial->paint.nozzle;
    const AsBatch batch = {.first_id = number,
                           .key = {0x9e3779b9U, 0x7f4a7c15U},
                           .position = pose->position,
                           .direction = pose->direction,
                           .wide = pose->wide};
    const uint32_t tag = nozzle->knots > 0 ? as_measured_tag(&trial->flight, &batch, nozzle, 0)
                                           : as_newborn_tag(&batch, nozzle, 0);
    AsParcel parcel = as_parcel_emit(&trial->flight, &batch, nozzle, tag);
    if (nozzle->fan_reach > 0.0f) {
        as_fan_out(&batch, nozzle, as_fan_is_shaped(nozzle), tag, &parcel);
    }
    return parcel;
}

static AsLanding landing_of(const AsFlight *flight, const AsParcel *parcel, uint32_t cell) {
    if (cell != AS_NOWHERE) {
        return (AsLanding){as_surface_with_cell(&flight->parts, cell), cell};
    }
    const uint32_t texel = as_texel_at(flight, as_sub(parcel->position, flight->paper.center));
    return (AsLanding){texel != AS_NOWHERE ? AS_SURFACE_PAPER : AS_SURFACE_WALL, texel};
}

AsFate as_trial_fly(const AsTrial *trial, uint32_t number) {
    AsParcel parcel = emit(trial, number);
    uint32_t cell = AS_NOWHERE;
    float age = 0.0f;
    int steps = 0;
    for (int span = FIRST_SPAN; span <= AS_TRIAL_DOUBLINGS * SPANS_PER_DOUBLING; span++) {
        parcel.time_left = as_exp2((float)span / SPANS_PER_DOUBLING) - age;
        age += parcel.time_left;
        for (; parcel.time_left > 0.0f && steps < MOST_SUB_STEPS; steps++) {
            as_sub_step_alone(&trial->flight, &trial->paint.nozzle, NULL,
                              trial->times_s[number % AS_TRIAL_POSES] + age, &parcel, INFINITY,
                              &cell);
        }
        if (parcel.time_left < 0.0f) {
            return (AsFate){span > 0 ? (span - 1) / SPANS_PER_DOUBLING + 1 : 0,
                            landing_of(&trial->flight, &parcel, cell), parcel,
                            age + parcel.time_left};
        }
    }
    return (AsFate){AS_TRIAL_DOUBLINGS, {AS_SURFACE_WALL, AS_NOWHERE}, parcel, age};
}
