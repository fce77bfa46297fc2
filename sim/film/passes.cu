// The kernels that pass over the paper, a warp for each span of texels.
#include "sim/device/cuda/warp.cuh"
#include "sim/device/driver.h"
#include "sim/film/texels.h"

static_assert(AS_TEXELS_PER_SPAN == warp_size, "one lane for each texel of a span");

static __global__ void blank(const __grid_constant__ AsCoating coating) {
    const uint32_t span = warp_number();
    if (span < coating.fresh.spans) {
        as_blank_texel(&coating, span * AS_TEXELS_PER_SPAN + lane_number());
    }
}

// Lanes first read a flag each, to find the planes with hits in the span, and then a texel each.
static __global__ void coat(const __grid_constant__ AsCoating coating) {
    const uint32_t span = warp_number();
    if (span >= coating.fresh.spans) {
        return;
    }
    uint8_t *flags = coating.fresh.flags + span * coating.fresh.planes;
    const uint32_t texel = span * AS_TEXELS_PER_SPAN + lane_number();
    AsMixture new_coat;
    bool begun = false;
    for (uint32_t first = 0; first < coating.fresh.planes; first += warp_size) {
        const uint32_t plane = first + lane_number();
        const bool flagged = plane < coating.fresh.planes && flags[plane];
        if (flagged) {
            flags[plane] = 0;
        }
        for (unsigned rest = __ballot_sync(all_lanes, flagged); rest != 0; rest &= rest - 1) {
            if (!begun) {
                new_coat = as_begin_coat(&coating, texel);
                begun = true;
            }
            as_take_hits(&coating, first + __ffs(rest) - 1, texel, &new_coat);
        }
    }
    if (begun) {
        if (as_end_coat(&coating, texel, new_coat)) {
            as_lay_coat(&coating, coating.model, texel, new_coat);
        }
        if (lane_number() == 0) {
            as_flag_for_next_group(&coating, span);
        }
    }
}

static __global__ void restore(const __grid_constant__ AsCoating coating) {
    const uint32_t entry = warp_number() * warp_size + lane_number();
    if (entry < coating.log.room) {
        as_exchange_texel(&coating, entry);
    }
}

extern "C" void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating) {
    void (*const kernels[])(AsCoating) = {blank, coat, restore};
    const uint32_t warps =
        pass == AS_PASS_RESTORE ? coating.log.room / warp_size + 1 : coating.fresh.spans;
    kernels[pass]<<<blocks_for_warps(warps), threads_per_block, 0,
                    static_cast<cudaStream_t>(stream)>>>(coating);
}

extern "C" int as_cuda_probe_kernels(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, blank);
}
