// as_correction_at, for many points at once with SIMD.
#pragma once

#include "sim/air/box.h"
#include "sim/geometry/map/gap_lanes.h"

#include <stddef.h>

typedef struct AsCorrectionLanes {
    AsWordLanes first_node;
    AsFloatLanes weights[8], total;
    float sums[4 * AS_MOST_LANES]
        __attribute__((aligned(64))); // what is added, and the jet's share
    AsFloatLanes stir;
} AsCorrectionLanes;

AS_INLINE AsCorrection as_get_correction(const AsCorrectionLanes *solved, int lane) {
    const float *sum = solved->sums + 4 * (ptrdiff_t)lane;
    return as_mean_correction((AsCorrection){{sum[0], sum[1], sum[2]}, sum[3], solved->stir[lane]},
                              solved->total[lane]);
}

// `box` is NULL for the closed form alone.
void AS_FOR_SIMD(as_find_corrections)(const AsAirBox *restrict box, const AsAirNode *nodes,
                                      const AsVec3Lanes *restrict points,
                                      const AsGapLanes *restrict gaps,
                                      AsCorrectionLanes *restrict solved, int padded);
