// The kernels that move wet paint: a block for each tile, and a thread for each cell.
#include "sim/film/flow/cells.h"

template <AsFlowPass pass>
static __global__ void pass_over_cells(const __grid_constant__ AsFlowing flow) {
    const uint32_t slot = blockIdx.x;
    as_pass_over_cell(pass, &flow, slot, as_tile_left(&flow, slot),
                      as_tile_top(&flow, slot) + threadIdx.y, threadIdx.x);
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
