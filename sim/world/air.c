#include "sim/world/air.h"

#include "sim/air/passes.h"
#include "sim/air/problem.h"
#include "sim/base/hash.h"
#include "sim/device/stopwatch.h"

// The air in a hollow settles in about 150 steps. Most of those are taken at once when a can
// starts.
#define STEPS_PER_FRAME 20
#define FIRST_STEPS 120
#define STEPS_TO_SLEEP 720 // in which nothing has changed

#define FARTHEST_SHIFT 0.35f // in lengths of the box: two jets so far apart hardly overlap
#define FARTHEST_CELL 3.0f   // from the aim, in those lengths; a fan's box is the widest

#define GOLDEN_WORD 0x9e3779b9U // the golden ratio's fraction, of 2^32

static const AsCohort *latest_births(const AsSim *sim, const AsCan *can) {
    for (size_t i = can->load_count; i-- > 0;) {
        const AsPaintLoad *load = &can->loads[i];
        const AsCohort *last =
            load->cohort_count > 0 ? &load->cohorts[load->cohort_count - 1] : NULL;
        if (last && last->birth_frame == sim->frames_done) {
            return last;
        }
    }
    return NULL;
}

// When in this frame the can sprays, or NaN. The middle is preferred, as the rate plays no part
// there.
static double spraying_time(const AsSim *sim, const AsCan *can) {
    const double middle_s = as_elapsed_s(sim) + 0.5 / AS_FRAMES_PER_SECOND;
    if (can->def.rate > 0 && as_schedule_is_spraying(&can->schedule, middle_s)) {
        return middle_s;
    }
    const AsCohort *births = latest_births(sim, can);
    return births ? middle_s + 0.5 / AS_FRAMES_PER_SECOND - births->birth_age : NAN;
}

// A round jet's box turns with its can as little as it can, which leaves the air in it in place.
static AsVec3 wide_axis(const AsCan *can, AsPose pose, AsVec3 axis, bool starts) {
    const AsVec3 before = starts ? as_square_to(axis) : can->air.next_blast.wide;
    const AsVec3 wanted =
        can->def.fan_deg > 0 ? as_narrow(as_schedule_fan_axis(&can->schedule, pose)) : before;
    const AsVec3 across = as_add_scaled(wanted, axis, -as_dot(wanted, axis));
    if (fabsf(as_dot(wanted, axis)) < 1e-6f) { // so that a still can's box keeps its very bits
        return wanted;
    }
    return as_length(across) > 0.1f ? as_normalize(across) : as_square_to(axis);
}

// Tells whether the can sprays in this frame.
static bool follow_can(const AsSim *sim, AsCan *can) {
    const double time_s = spraying_time(sim, can);
    if (isnan(time_s)) {
        return false;
    }
    AsCanAir *air = &can->air;

    const size_t leg = as_schedule_leg_at(&can->schedule, time_s);
    const AsNozzle nozzle =
        as_throttled(can->refill.paint.nozzle, as_schedule_flow_share(&can->schedule, leg));
    const AsPose pose = as_schedule_pose(&can->schedule, leg, time_s);
    const AsVec3 axis = as_narrow(as_direction_in(&sim->model_basis, pose.direction));
    const AsVec3 origin = as_add_scaled(as_narrow(as_point_in(&sim->model_basis, pose.position)),
                                        axis, -nozzle.origin_distance);
    // A can that lets go and sprays again on the spot carries on with its air, unless parts move.
    const float moved = as_length(as_sub(origin, air->blast.origin)) * air->box.per_metre +
                        as_length(as_sub(axis, air->blast.axis));
    const bool starts =
        air->end_frame == 0 ||
        (air->end_frame < sim->frames_done &&
         (moved > 0.1f || sim->air.count == 0 || sim->parts.bodies.moving_count > 0));
    const AsBlast now = {.origin = origin,
                         .axis = axis,
                         .wide = wide_axis(can, pose, axis, starts),
                         .origin_distance = nozzle.origin_distance,
                         .jet = nozzle.jet,
                         .jets = (float)as_jets_in_fan(&can->def),
                         .fan_reach = (float)as_reach_of_jets(&can->def),
                         .cone = as_sqrt(2 * nozzle.cone_versine)};
    // Droplets take a frame or two to arrive, so the air is solved for those of the frame before.
    air->blast = starts ? now : air->next_blast;
    air->next_blast = now;
    air->first_frame = starts ? sim->frames_done : air->first_frame;
    air->end_frame = sim->frames_done + 1;
    return true;
}

static uint32_t steps_for(const AsAirProblem *problem) {
    if (problem->flatness > 0.9f) { // parcels then feel little of the grid
        return STEPS_PER_FRAME / 2;
    }
    return problem->starts ? FIRST_STEPS : STEPS_PER_FRAME;
}

// Parts that move are seen at another instant of each frame, or a fast spin could keep in step with
// the frames and seem to stand still.
static double survey_time_s(const AsSim *sim) {
    const uint32_t frame = (uint32_t)(sim->def.first_frame + sim->frames_done);
    return as_clock_s(sim, ldexp(frame * GOLDEN_WORD, -32));
}

// So a box may sleep while the parts near it wait.
static void hash_bodies_near(uint64_t *hash, const AsAirSolve *scene, const AsAirBox *box) {
    const AsVec3 middle = as_add_scaled(box->origin, box->z_axis, box->length);
    for (uint32_t body = 1; body <= scene->parts.moving_bodies; body++) {
        const AsStance stance = as_stance_at(&scene->parts, body, scene->time_s);
        if (as_least_height(&scene->parts.bodies[body - 1], stance.place, middle) <
            FARTHEST_CELL * box->length) {
            as_hash_words(hash, &stance.place, sizeof stance.place);
            as_hash_words(hash, &stance.turn, sizeof stance.turn);
        }
    }
}

// Tells whether the box needs more steps.
static bool hand_over(const AsSim *sim, const AsAirSolve *scene, AsCan *can,
                      AsAirProblem *problem) {
    AsCanAir *air = &can->air;
    problem->box.first_node = (uint32_t)as_can_number(sim, can) * AS_BOX_CELLS;
    uint64_t fingerprint = AS_EMPTY_HASH;
    as_hash_words(&fingerprint, problem, sizeof *problem);
    as_hash_words(&fingerprint, &scene->atmosphere.wind, sizeof scene->atmosphere.wind);
    hash_bodies_near(&fingerprint, scene, &problem->box);
    problem->starts = air->first_frame == sim->frames_done || air->box.length == 0;
    problem->has_changed = problem->starts || fingerprint != air->problem;
    air->box = problem->box;
    air->problem = fingerprint;
    air->steps = problem->has_changed ? 0 : air->steps;
    const bool is_awake = air->steps < STEPS_TO_SLEEP;
    problem->steps = steps_for(problem);
    air->steps += is_awake ? problem->steps : 0;
    return is_awake;
}

static bool solve_boxes(AsSim *sim, AsAirSolve solve, AsError *error) {
    const AsDevice *device = &sim->device;
    const size_t bytes = solve.count * sizeof(AsAirProblem);
    solve.problems = sim->air.problems.device;
    solve.planes = sim->air.planes.device;
    solve.nodes = sim->air.nodes.device;
    solve.parts = as_parts_view(&sim->parts);
    return as_begin_stage(device, AS_STAGE_AIR, error) &&
           as_buffer_send(device, &sim->air.problems, bytes, error) &&
           as_launch_on_air(device, &solve, error) &&
           as_buffer_fetch(device, &sim->air.problems, bytes, error) &&
           as_begin_stage(device, AS_STAGE_PLAN, error) && as_device_wait(device, error);
}

bool as_move_air(AsSim *sim, AsError *error) {
    AsBlast blasts[AS_MAX_CANS];
    AsCan *blowers[AS_MAX_CANS];
    int count = 0;
    for (AsCan *can = sim->cans; can < sim->cans + sim->can_count; can++) {
        if (follow_can(sim, can)) {
            blowers[count] = can;
            blasts[count++] = can->air.blast;
        }
    }
    if (sim->air.count == 0) {
        return true;
    }
    const AsFlight flight = as_flight_of(sim);
    AsAirSolve solve = {.atmosphere = flight.atmosphere,
                        .parts = as_parts_host_view(&sim->parts),
                        .wall_depth = flight.wall_depth,
                        .time_s = survey_time_s(sim)};
    AsAirProblem *problems = sim->air.problems.host;
    for (int i = 0; i < count; i++) {
        AsAirProblem problem = as_air_problem(&solve, blasts, count, i);
        if (hand_over(sim, &solve, blowers[i], &problem)) {
            problems[solve.count++] = problem;
            solve.most_steps = problem.steps > solve.most_steps ? problem.steps : solve.most_steps;
            sim->air.cell_updates += (uint64_t)problem.steps * (uint64_t)AS_BOX_CELLS;
        }
    }
    return solve.count == 0 || solve_boxes(sim, solve, error);
}

bool as_is_in_box(const AsSim *sim, const AsCan *can, const AsCohort *cohort) {
    const AsAirBox *box = &can->air.box;
    const AsVec3 aim = as_add_scaled(cohort->batch.position, cohort->batch.direction,
                                     box->length - can->air.blast.origin_distance);
    const AsVec3 shift = as_sub(aim, as_add_scaled(box->origin, box->z_axis, box->length));
    return sim->air.count > 0 && as_length(shift) < FARTHEST_SHIFT * box->length;
}
