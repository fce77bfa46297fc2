// Solves one box on the CPU: layers are shared among the threads, and a row's cells among SIMD
// lanes.
#include "sim/air/node.h"
#include "sim/air/passes.h"
#include "sim/air/survey.h"
#include "sim/geometry/map/gap_lanes.h"

#include <omp.h>

#define SIDE AS_BOX_SIDE

AS_INLINE void jet_lane(const AsAirProblem *problem, uint32_t jet, float *planes, int32_t i,
                        int32_t j, int32_t k) {
    as_add_sub_jet(problem, jet, planes, (AsAirCell){i, j, k});
}

static void survey_layer(const AsAirSolve *solve, const AsAirProblem *restrict problem,
                         float *restrict planes, int32_t k) {
    for (int32_t j = 0; j < SIDE; j++) {
        AsVec3Lanes points;
        AsGapLanes gaps;
        for (int32_t i = 0; i < SIDE; i++) {
            as_set_vec3(&points, i, as_cell_point(problem, (AsAirCell){i, j, k}));
        }
        AS_FOR_SIMD(as_find_gaps)(&solve->parts, solve->wall_depth, &points, &gaps, SIDE);
        for (int32_t i = 0; i < SIDE; i++) {
            as_survey_air_cell(solve, problem, (AsAirCell){i, j, k}, as_get_gap(&gaps, i));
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
            as_survey_line(solve, problem, axis, line);
        }
    }
}

AS_INLINE void pressure_lane(const AsAirProblem *problem, const float *planes, const float *flow,
                             float *next, int32_t i, int32_t j, int32_t k) {
    const AsAirCell cell = {i, j, k};
    const AsCellShape shape = as_cell_shape(problem, cell);
    const int32_t at = as_cell_number(cell);
    as_set_value(next, AS_PLANE_PRESSURE, at, as_next_pressure(planes, flow, &shape, at));
}

AS_INLINE void velocity_lane(const AsAirProblem *problem, const float *planes, const float *flow,
                             float *next, int32_t i, int32_t j, int32_t k) {
    const AsAirCell cell = {i, j, k};
    const AsCellShape shape = as_cell_shape(problem, cell);
    const int32_t at = as_cell_number(cell);
    as_set_vector(next, 0, at, as_next_velocity(planes, flow, next, &shape, at));
}

// Whole rows are stepped, which fills the vectors, and then their two ends are put back.
static void keep_ends(const float *flow, float *next, int plane, int32_t j, int32_t k) {
    const int32_t first = as_cell_number((AsAirCell){0, j, k});
    as_set_value(next, plane, first, as_value_in(flow, plane, first));
    as_set_value(next, plane, first + SIDE - 1, as_value_in(flow, plane, first + SIDE - 1));
}

static void step_pressure(const AsAirProblem *restrict problem, const float *planes,
                          const float *restrict flow, float *restrict next, int32_t k) {
    for (int32_t j = 1; j < SIDE - 1; j++) {
#pragma omp simd
        for (int32_t i = 0; i < SIDE; i++) {
            pressure_lane(problem, planes, flow, next, i, j, k);
        }
        keep_ends(flow, next, AS_PLANE_PRESSURE, j, k);
    }
}

static void step_velocity(const AsAirProblem *restrict problem, const float *planes,
                          const float *restrict flow, float *restrict next, int32_t k) {
    for (int32_t j = 1; j < SIDE - 1; j++) {
#pragma omp simd
        for (int32_t i = 0; i < SIDE; i++) {
            velocity_lane(problem, planes, flow, next, i, j, k);
        }
        for (int axis = 0; axis < 3; axis++) {
            keep_ends(flow, next, axis, j, k);
        }
    }
}

// A thread takes a slab of layers. Its neighbours need the pressure of its outer two first; the
// others go through both halves of the step while they are in the cache.
static void take_step(const AsAirProblem *problem, float *planes, uint32_t step) {
    const float *flow = as_flow_before(planes, step);
    float *next = as_flow_before(planes, step + 1);
    const int32_t first = 1 + (SIDE - 2) * omp_get_thread_num() / omp_get_num_threads();
    const int32_t last = (SIDE - 2) * (omp_get_thread_num() + 1) / omp_get_num_threads();
    if (first <= last) {
        step_pressure(problem, planes, flow, next, first);
    }
    if (first < last) {
        step_pressure(problem, planes, flow, next, last);
    }
#pragma omp barrier
    for (int32_t k = first; k <= last; k++) {
        if (k + 1 < last) {
            step_pressure(problem, planes, flow, next, k + 1);
        }
        step_velocity(problem, planes, flow, next, k);
    }
#pragma omp barrier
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
        take_step(problem, planes, step);
    }
#pragma omp for schedule(static) nowait
    for (int32_t k = 0; k < SIDE; k++) {
        publish_layer(problem, planes, solve->nodes + problem->box.first_node, k);
    }
}
