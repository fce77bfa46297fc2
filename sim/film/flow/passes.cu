// The kernels that move wet paint: a block for each tile, and a thread for each cell.
#include "sim/film/flow/cells.h"

// A warp has two rows of the tile, and adds to its report once.
static __device__ __forceinline__ void hand_in(AsFlowReport *tile, AsFlowReport own) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        own = as_joint_report(own, {__shfl_xor_sync(~0U, own.news, distance),
                                    __shfl_xor_sync(~0U, own.sub_steps, distance),
                                    __shfl_xor_sync(~0U, own.fluidity, distance),
                                    __shfl_xor_sync(~0U, own.shed, distance)});
    }
    if (threadIdx.x == 0 && threadIdx.y % 2 == 0) {
        atomicOr(&tile->news, own.news);
        atomicMax(&tile->sub_steps, own.sub_steps);
        atomicMax(&tile->fluidity, own.fluidity);
        atomicAdd(&tile->shed, own.shed);
    }
}

template <AsFlowPass pass>
static __global__ void pass_over_cells(const __grid_constant__ AsFlowing flow) {
    const uint32_t x = as_tile_left(&flow, blockIdx.x) + threadIdx.x;
    const uint32_t y = as_tile_top(&flow, blockIdx.x) + threadIdx.y;
    if (!as_reaches_texels(pass)) {
        as_pass_in_planes(pass, &flow, as_place_of_cell(&flow, x, y), 0);
        return;
    }
    AsFlowReport report = {};
    if (x < flow.film.grid.columns && y < flow.film.grid.rows) {
        report = as_pass_over_texels(pass, &flow, as_flow_cell(&flow, x, y));
    }
    hand_in(&flow.reports[blockIdx.x], report);
}

extern "C" void as_cuda_flow(void *stream, AsFlowPass pass, AsFlowing flow) {
    void (*const kernels[])(AsFlowing) = {
        pass_over_cells<AS_FLOW_STIR>,  pass_over_cells<AS_FLOW_GATHER>,
        pass_over_cells<AS_FLOW_BEND>,  pass_over_cells<AS_FLOW_CROSS>,
        pass_over_cells<AS_FLOW_LEVEL>, pass_over_cells<AS_FLOW_CARRY>,
        pass_over_cells<AS_FLOW_CLOSE>};
    kernels[pass]<<<flow.tile_count, dim3(AS_TILE_SIDE, AS_TILE_SIDE), 0,
                    static_cast<cudaStream_t>(stream)>>>(flow);
}
