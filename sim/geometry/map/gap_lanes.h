// The distance map, read for many points at once with SIMD.
#pragma once

#include "sim/base/lanes.h"
#include "sim/device/device.h"
#include "sim/geometry/distance.h"

// The distance map's cell for each lane, and its node.
typedef struct AsSampleLanes {
    AsVec3Lanes low;
    AsFloatLanes per_metre;
    AsWordLanes number, split;
    AsMapNode nodes[AS_MOST_LANES];
} AsSampleLanes;

typedef struct AsGapLanes {
    AsVec3Lanes normal;
    AsFloatLanes height;
    AsWordLanes feature;
    AsSampleLanes samples;
} AsGapLanes;

AS_INLINE AsGap as_get_gap(const AsGapLanes *gaps, int lane) {
    return (AsGap){as_get_vec3(&gaps->normal, lane), gaps->height[lane], gaps->feature[lane]};
}

AS_INLINE AsMapCell as_get_map_cell(const AsSampleLanes *samples, int lane) {
    return (AsMapCell){as_get_vec3(&samples->low, lane), samples->per_metre[lane],
                       (int32_t)samples->number[lane]};
}

AS_INLINE AsMapSample as_get_sample(const AsSampleLanes *samples, int lane) {
    const AsMapNode *node = &samples->nodes[lane];
    return as_sample_of(as_get_map_cell(samples, lane),
                        (AsMapNode){{node->away.x, node->away.y, node->away.z}, node->distance});
}

// as_map_sample and as_gap_at, for whole vectors of lanes.
void AS_FOR_SIMD(as_sample_map)(const AsPartsView *restrict parts,
                                const AsVec3Lanes *restrict points, AsSampleLanes *restrict samples,
                                int padded);
void AS_FOR_SIMD(as_find_gaps)(const AsPartsView *restrict parts, float wall_depth,
                               const AsVec3Lanes *restrict points, AsGapLanes *restrict gaps,
                               int padded);
