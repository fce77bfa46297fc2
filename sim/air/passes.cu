// The solver's kernels: a thread for each cell, a warp for each row, and the boxes side by side.
// A box is small enough to stay in the L2 cache, so one box is bound by the time of a launch.
#include "sim/air/node.h"
#include "sim/air/passes.h"
#include "sim/air/survey.h"

constexpr int rows_per_block = 4;
constexpr int blocks_per_box = AS_BOX_SIDE * AS_BOX_SIDE / rows_per_block;

static __device__ __forceinline__ AsAirCell own_cell() {
    const int row = blockIdx.x * rows_per_block + threadIdx.y;
    return {(int32_t)threadIdx.x, row % AS_BOX_SIDE, row / AS_BOX_SIDE};
}

template <bool moves> static __global__ void survey(const __grid_constant__ AsAirSolve solve) {
    const AsAirProblem *problem = &solve.problems[blockIdx.y];
    if (problem->has_changed) {
        as_survey_air_cell(&solve, problem, own_cell(),
                           as_nearby_at(&solve.parts, solve.wall_depth,
                                        as_cell_point(problem, own_cell()),
                                        as_moment(moves, solve.time_s)));
        for (uint32_t jet = 0; jet < problem->sub_jets; jet++) {
            as_add_sub_jet(problem, jet, as_planes_of(&solve, problem), own_cell());
        }
    }
}

// A warp for each line, of which one lane works: the lines' searches would part ways at once.
template <bool moves>
static __global__ void survey_lines(const __grid_constant__ AsAirSolve solve) {
    const AsAirProblem *problem = &solve.problems[blockIdx.y];
    if (problem->has_changed && threadIdx.x == 0) {
        as_survey_line(&solve, problem, blockIdx.z, blockIdx.x * rows_per_block + threadIdx.y,
                       moves);
    }
}

static __global__ void prime(const __grid_constant__ AsAirSolve solve) {
    const AsAirProblem *problem = &solve.problems[blockIdx.y];
    if (problem->has_changed) {
        as_prime_cell(problem, as_planes_of(&solve, problem), own_cell());
    }
}

template <bool is_pressure>
static __global__ void half_step(const __grid_constant__ AsAirSolve solve, uint32_t step) {
    const AsAirCell cell = own_cell();
    const AsAirProblem *problem = &solve.problems[blockIdx.y];
    if (!as_is_inner_cell(cell) || step >= problem->steps) {
        return;
    }
    float *planes = as_planes_of(&solve, problem);
    const float *flow = as_flow_before(planes, step);
    float *next = as_flow_before(planes, step + 1);
    const AsCellShape shape = as_cell_shape(problem, cell);
    const int32_t at = as_cell_number(cell);
    if constexpr (is_pressure) {
        as_set_value(next, AS_PLANE_PRESSURE, at, as_next_pressure(planes, flow, &shape, at));
    } else {
        as_set_vector(next, 0, at, as_next_velocity(planes, flow, next, &shape, at));
    }
}

static __global__ void publish(const __grid_constant__ AsAirSolve solve) {
    const AsAirProblem *problem = &solve.problems[blockIdx.y];
    solve.nodes[problem->box.first_node + as_cell_number(own_cell())] =
        as_node_of(problem, as_planes_of(&solve, problem), own_cell());
}

extern "C" void as_cuda_air(void *queue, AsAirSolve solve) {
    const cudaStream_t stream = static_cast<cudaStream_t>(queue);
    const dim3 blocks(blocks_per_box, solve.count), threads(AS_BOX_SIDE, rows_per_block);
    const bool moves = as_has_motion(&solve.parts);
    const auto cells = moves ? survey<true> : survey<false>;
    const auto lines = moves ? survey_lines<true> : survey_lines<false>;
    cells<<<blocks, threads, 0, stream>>>(solve);
    lines<<<dim3(blocks.x, blocks.y, 3), threads, 0, stream>>>(solve);
    prime<<<blocks, threads, 0, stream>>>(solve);
    for (uint32_t step = 0; step < solve.most_steps; step++) {
        half_step<true><<<blocks, threads, 0, stream>>>(solve, step);
        half_step<false><<<blocks, threads, 0, stream>>>(solve, step);
    }
    publish<<<blocks, threads, 0, stream>>>(solve);
}
