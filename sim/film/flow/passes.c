// The passes over the tiles on the CPU, and the choice between them and those of passes.cu.
#include "sim/film/flow/tile_cpu.h"

#define TILES_PER_RUN 8

void as_cpu_flow(const AsDevice *device, AsFlowPass pass, const AsFlowing *flow) {
    AsFlowWork *const work = AS_PICK_SIMD(device->simd, as_flow_tile);
    // A tile goes to the same thread in every pass, and stays in its cache.
#pragma omp parallel for num_threads(device->threads)                                              \
    schedule(static, TILES_PER_RUN) if (flow->tile_count > 2 * TILES_PER_RUN)
    for (uint32_t slot = 0; slot < flow->tile_count; slot++) {
        work(pass, flow, slot);
    }
}

bool as_launch_on_flow(const AsDevice *device, AsFlowPass pass, const AsFlowing *flow,
                       AsError *error) {
    return AS_LAUNCH(device, "flow", as_cpu_flow(device, pass, flow),
                     as_cuda_flow(device->stream, pass, *flow), error);
}
