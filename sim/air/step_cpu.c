// One step of flow.h for a whole box, with a row's cells in SIMD lanes.
#include "sim/air/flow.h"
#include "sim/air/passes.h"

#include <omp.h>

#define SIDE AS_BOX_SIDE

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
void AS_FOR_SIMD(as_take_air_step)(const AsAirProblem *problem, float *planes, uint32_t step) {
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
