// Solves one box on the CPU: layers are shared among the threads, and a row's cells among SIMD
// lanes.
#include "sim/air/node.h"
#include "sim/air/passes.h"
#include "sim/air/survey.h"
#include "sim/geometry/motion/body_lanes.h"

#define SIDE AS_BOX_SIDE

AS_INLINE void jet_lane(const AsAirProblem *problem, uint32_t jet, float *planes, int32_t i,
                        int32_t j, int32_t k) {
    as_add_sub_jet(problem, jet, planes, (AsAirCell){i, j, k});
}

static void survey_layer(const AsAirSolve *solve, const AsAirProblem *restrict problem,
                         float *restrict planes, int32_t k) {
    AsTimeLanes times_s;
    for (int32_t i = 0; i < SIDE; i++) {
        times_s[i] = solve->time_s;
    }
    for (int32_t j = 0; j < SIDE; j++) {
        AsVec3Lanes points;
        AsNearbyLanes nearby;
        for (int32_t i = 0; i < SIDE; i++) {
            as_set_vec3(&points, i, as_cell_point(problem, (AsAirCell){i, j, k}));
        }
        AS_FOR_SIMD(as_find_nearby)
        (&solve->parts, solve->wall_depth, &points, times_s, &nearby, SIDE);
        for (int32_t i = 0; i < SIDE; i++) {
            as_survey_air_cell(solve, problem, (AsAirCell){i, j, k}, as_get_nearby(&nearby, i));
        }

        for (uint32_t jet = 0; jet < problem->sub_jets; jet++) {
#pragma omp simd
            for (int32_t i = 0; i < SIDE; i++) {
                jet_lane(problem, jet, planes, i, j, k);
            }
        }
    }
}

static void survey_lines(const AsAirSolve *solve, const AsAirProblem *problem, int32_t layer) {
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t line = layer * SIDE; line < (layer + 1) * SIDE; line++) {
            as_survey_line(solve, problem, axis, line, as_has_motion(&solve->parts));
        }
    }
}

static void prime_layer(const AsAirProblem *problem, float *planes, int32_t k) {
    for (int32_t j = 0; j < SIDE; j++) {
        for (int32_t i = 0; i < SIDE; i++) {
            as_prime_cell(problem, planes, (AsAirCell){i, j, k});
        }
    }
}

AS_INLINE void node_lane(const AsAirProblem *problem, const float *planes, AsAirNode *nodes,
                         int32_t i, int32_t j, int32_t k) {
    const AsAirCell cell = {i, j, k};
    const AsAirNode node = as_node_of(problem, planes, cell);
    AsAirNode *to = &nodes[as_cell_number(cell)];
    to->x = node.x;
    to->y = node.y;
    to->z = node.z;
    to->jet_share_and_stir = node.jet_share_and_stir;
}

static void publish_layer(const AsAirProblem *restrict problem, const float *restrict planes,
                          AsAirNode *restrict nodes, int32_t k) {
    for (int32_t j = 0; j < SIDE; j++) {
#pragma omp simd
        for (int32_t i = 0; i < SIDE; i++) {
            node_lane(problem, planes, nodes, i, j, k);
        }
    }
}

void AS_FOR_SIMD(as_solve_box)(const AsAirSolve *solve, const AsAirProblem *problem) {
    float *planes = as_planes_of(solve, problem);
    if (problem->has_changed) {
#pragma omp for schedule(dynamic)
        for (int32_t k = 0; k < SIDE; k++) {
            survey_layer(solve, problem, planes, k);
            survey_lines(solve, problem, k);
        }
#pragma omp for schedule(static)
        for (int32_t k = 0; k < SIDE; k++) {
            prime_layer(problem, planes, k);
        }
    }
    for (uint32_t step = 0; step < problem->steps; step++) {
        AS_FOR_SIMD(as_take_air_step)(problem, planes, step);
    }
#pragma omp for schedule(static) nowait
    for (int32_t k = 0; k < SIDE; k++) {
        publish_layer(problem, planes, solve->nodes + problem->box.first_node, k);
    }
}
