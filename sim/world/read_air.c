// The air at places that a caller names, worked out on the host as a parcel's is.
#include "sim/air/problem.h"
#include "sim/base/error.h"
#include "sim/world/air.h"

#include <stdlib.h>

static bool is_blowing(const AsSim *sim, const AsCan *can) {
    return can->air.end_frame > 0 && can->air.end_frame == sim->frames_done &&
           !can->refill.undone && (sim->air.count == 0 || can->air.box.length > 0);
}

static AsVec3 jet_at(const AsAirProblem *problem, AsVec3 point, AsGap gap, AsCorrection solved) {
    AsVec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < problem->sub_jets; i++) {
        const AsJet jet = {problem->sub_strengths[i], problem->nearest};
        const AsJetPlace at =
            as_place_in_jet(jet, problem->sub_axes[i], as_sub(point, problem->box.origin));
        sum = as_add(sum, as_air_near_surface(at, gap, solved).velocity);
        solved.added = as_vec3(0, 0, 0);
    }
    return sum;
}

typedef struct Reading {
    AsVec3 point;
    AsNearby nearby;
    AsVec3 sum;
    float weight;
} Reading;

// A box has the other cans' jets in it too, so boxes are not added up but averaged. Each counts
// most where its own jet is fastest.
static bool add_can(const AsSim *sim, const AsCan *can, const AsAirSolve *scene, AsAirNode *nodes,
                    Reading *readings, size_t count, AsError *error) {
    const AsAirProblem problem = as_air_problem(scene, &can->air.blast, 1, 0);
    AsAirBox box = can->air.box;
    const bool is_solved = sim->air.count > 0 && box.length > 0;
    if (is_solved && !as_boxes_read(&sim->device, &sim->air, &box, nodes, error)) {
        return false;
    }
#pragma omp parallel for num_threads(sim->device.threads) if (count > 1000)
    for (size_t i = 0; i < count; i++) {
        Reading *at = &readings[i];
        if (is_solved) {
            const AsJet unit = {1, problem.nearest};
            const float phi = as_place_in_jet(unit, box.z_axis, as_sub(at->point, box.origin)).phi;
            const float weight = phi * phi * phi * phi;
            at->sum =
                as_add_scaled(at->sum,
                              jet_at(&problem, at->point, at->nearby.gap,
                                     as_correction_at(&box, nodes, at->point, at->nearby.gap)),
                              weight);
            at->weight += weight;
        } else {
            at->sum =
                as_add(at->sum, jet_at(&problem, at->point, at->nearby.gap, as_no_correction()));
        }
    }
    return true;
}

static bool read_air(AsSim *sim, const AsVector *places, size_t count, AsAirNode *nodes,
                     Reading *readings, AsVector *velocities, AsError *error) {
    const AsFlight flight = as_flight_of(sim);
    const AsAirSolve scene = {.atmosphere = flight.atmosphere,
                              .parts = as_parts_host_view(&sim->parts),
                              .wall_depth = flight.wall_depth,
                              .time_s = as_clock_s(sim, 0)};
    for (size_t i = 0; i < count; i++) {
        readings[i].point = as_narrow(as_point_in(&sim->model_basis, places[i]));
        readings[i].nearby = as_nearby_at(&scene.parts, scene.wall_depth, readings[i].point,
                                          as_moment_of_air(&scene));
    }
    for (const AsCan *can = sim->cans; can < sim->cans + sim->can_count; can++) {
        if (is_blowing(sim, can) && !add_can(sim, can, &scene, nodes, readings, count, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Reading *at = &readings[i];
        const AsVec3 wind = as_wind_by(
            &scene.atmosphere, as_obstacle_at(&scene.atmosphere, &scene.parts, at->nearby.gap),
            at->point, &at->nearby);
        const AsVec3 air = as_add_scaled(wind, at->sum, at->weight > 0 ? 1 / at->weight : 1);
        const bool has_air = sim->def.model == AS_MODEL_SPRAY && at->nearby.gap.height >= 0;
        velocities[i] = has_air ? as_direction_from(&sim->model_basis, air) : (AsVector){0};
    }
    return true;
}

bool as_sim_read_air(AsSim *sim, const AsVector *places, size_t count, AsVector *velocities,
                     AsError *error) {
    AsAirNode *nodes = malloc((size_t)AS_BOX_CELLS * sizeof *nodes);
    Reading *readings = calloc(count + 1, sizeof *readings);
    const bool done =
        nodes && readings
            ? read_air(sim, places, count, nodes, readings, velocities, error)
            : as_fail(error, AS_BAD_INPUT, "out of memory for the air at %zu places", count);
    free(nodes);
    free(readings);
    return done;
}
