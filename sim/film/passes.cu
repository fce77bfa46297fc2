// The kernels that pass over the film, a warp for each span of texels.
#include "sim/device/cuda/warp.cuh"
#include "sim/device/driver.h"
#include "sim/film/spans.h"

static_assert(AS_TEXELS_PER_SPAN == warp_size, "one lane for each texel of a span");

// Lanes first read a flag each, to find the planes with hits in the span, and then a texel each.
static __global__ void coat(const __grid_constant__ AsCoating coating) {
    const uint32_t span = warp_number();
    if (span >= coating.span_count) {
        return;
    }
    uint8_t *flags = coating.fresh.flags + span * coating.fresh.planes;
    for (uint32_t first = 0; first < coating.fresh.planes; first += warp_size) {
        const uint32_t plane = first + lane_number();
        const bool flagged = plane < coating.fresh.planes && flags[plane];
        if (flagged) {
            flags[plane] = 0;
        }
        for (unsigned rest = __ballot_sync(all_lanes, flagged); rest != 0; rest &= rest - 1) {
            as_take_plane(&coating, span, first + __ffs(rest) - 1);
        }
    }
}

template <AsPaperPass pass>
static __global__ void pass_over_spans(const __grid_constant__ AsCoating coating) {
    const uint32_t item = warp_number();
    if (item < coating.span_count) {
        as_pass_over_span(pass, &coating, item);
    }
}

extern "C" void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating) {
    void (*const kernels[])(AsCoating) = {
        pass_over_spans<AS_PASS_BLANK>,  coat,
        pass_over_spans<AS_PASS_RECOAT>, pass_over_spans<AS_PASS_WAKE>,
        pass_over_spans<AS_PASS_STIR>,   pass_over_spans<AS_PASS_SHOW>,
        pass_over_spans<AS_PASS_READ>,   pass_over_spans<AS_PASS_SAVE>,
        pass_over_spans<AS_PASS_LOAD>};
    kernels[pass]<<<blocks_for_warps(coating.span_count), threads_per_block, 0,
                    static_cast<cudaStream_t>(stream)>>>(coating);
}

extern "C" int as_cuda_probe_kernels(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, coat);
}
