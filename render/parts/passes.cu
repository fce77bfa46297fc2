// The passes of views.h on the GPU: a thread for each pixel, probe or sample.
#include "render/parts/probe.h"

constexpr int BLOCK_SIDE = 8; // a warp's pixels lie close together, and so meet the same boxes
constexpr int BLOCK = BLOCK_SIDE * BLOCK_SIDE;

template <bool moves> static __global__ void __launch_bounds__(BLOCK) scan(const AsScanView view) {
    const int column = view.rect.left + (int)(blockIdx.x * BLOCK_SIDE + threadIdx.x);
    const int row = view.rect.top + (int)(blockIdx.y * BLOCK_SIDE + threadIdx.y);
    if (column < view.rect.right && row < view.rect.bottom) {
        as_scan_pixel(&view, column, row, moves);
    }
}

static __global__ void __launch_bounds__(BLOCK) probe(const AsProbeView view) {
    const int index = (int)(blockIdx.x * BLOCK + threadIdx.x);
    if (index < view.count) {
        as_probe_place(&view, index);
    }
}

static __global__ void __launch_bounds__(BLOCK) survey(const AsSurveyView view) {
    const int index = (int)(blockIdx.x * BLOCK + threadIdx.x);
    if (index < view.part_count * view.per_part) {
        as_survey_cell(&view, index);
    }
}

static int blocks_for(int threads, int per_block) {
    return (threads + per_block - 1) / per_block;
}

extern "C" void as_launch_scan_parts(AsScanView view, void *stream) {
    const dim3 blocks(blocks_for(view.rect.right - view.rect.left, BLOCK_SIDE),
                      blocks_for(view.rect.bottom - view.rect.top, BLOCK_SIDE));
    const auto kernel = as_has_motion(&view.parts) ? scan<true> : scan<false>;
    kernel<<<blocks, dim3(BLOCK_SIDE, BLOCK_SIDE), 0, (cudaStream_t)stream>>>(view);
}

extern "C" void as_launch_probe_parts(AsProbeView view, void *stream) {
    probe<<<blocks_for(view.count, BLOCK), BLOCK, 0, (cudaStream_t)stream>>>(view);
}

extern "C" void as_launch_survey_parts(AsSurveyView view, void *stream) {
    const int blocks = blocks_for(view.part_count * view.per_part, BLOCK);
    survey<<<blocks, BLOCK, 0, (cudaStream_t)stream>>>(view);
}
