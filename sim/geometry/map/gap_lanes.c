#include "sim/geometry/map/gap_lanes.h"

AS_INLINE void set_gap(AsGapLanes *gaps, int lane, AsGap gap) {
    as_set_vec3(&gaps->normal, lane, gap.normal);
    gaps->height[lane] = gap.height;
    gaps->feature[lane] = gap.feature;
}

AS_INLINE void set_cell(AsSampleLanes *samples, int lane, AsMapCell cell) {
    as_set_vec3(&samples->low, lane, cell.low);
    samples->per_metre[lane] = cell.per_metre;
    samples->number[lane] = (uint32_t)cell.number;
}

AS_INLINE void top_lane(const AsMap *map, const AsVec3Lanes *points, AsSampleLanes *samples,
                        int lane) {
    set_cell(samples, lane, as_top_cell(map, as_get_vec3(points, lane)));
}

AS_INLINE void inner_lane(const AsVec3Lanes *points, AsSampleLanes *samples, int lane) {
    set_cell(samples, lane,
             as_inner_cell(as_get_map_cell(samples, lane), samples->split[lane],
                           as_get_vec3(points, lane)));
}

// Reads have loops of their own: a whole node is one load, where gathers take four.
void AS_FOR_SIMD(as_sample_map)(const AsPartsView *restrict parts,
                                const AsVec3Lanes *restrict points, AsSampleLanes *restrict samples,
                                int padded) {
    const AsMap map = parts->map;
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        top_lane(&map, points, samples, lane);
    }
    for (int level = 0; level < map.depth; level++) {
        for (int lane = 0; lane < padded; lane++) {
            samples->split[lane] = parts->map_splits[samples->number[lane]];
        }
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            inner_lane(points, samples, lane);
        }
    }
    for (int lane = 0; lane < padded; lane++) {
        samples->nodes[lane] = parts->map_nodes[samples->number[lane]];
    }
}

AS_INLINE void part_gap_lane(const AsMap *map, const AsVec3Lanes *points, AsGapLanes *gaps,
                             int lane) {
    set_gap(gaps, lane,
            as_gap_with_plane(map, as_get_sample(&gaps->samples, lane), as_get_vec3(points, lane),
                              as_get_gap(gaps, lane)));
}

// Takes in the farther part of each shared cell, and leaves the nearer one's node as the sample.
AS_INLINE void settle_shared(const AsPartsView *parts, const AsVec3Lanes *points, AsGapLanes *gaps,
                             int padded) {
    AsMapNode *nodes = gaps->samples.nodes;
    int shared[AS_MOST_LANES] = {0};
    int listed = 0;
    for (int lane = 0; lane < padded; lane++) {
        shared[listed] = lane;
        listed += as_is_shared(nodes[lane]);
    }
    for (int i = 0; i < listed; i++) {
        const int lane = shared[i];
        const AsMapNode *both = as_shared_nodes(parts, nodes[lane]);
        nodes[lane] = both[0];
        part_gap_lane(&parts->map, points, gaps, lane);
        nodes[lane] = both[1];
    }
}

void AS_FOR_SIMD(as_find_gaps)(const AsPartsView *restrict parts, float wall_depth,
                               const AsVec3Lanes *restrict points, AsGapLanes *restrict gaps,
                               int padded) {
    for (int lane = 0; lane < padded; lane++) {
        set_gap(gaps, lane, as_gap_to_wall(wall_depth, as_get_vec3(points, lane)));
    }
    if (parts->box_count > 0) {
        AS_FOR_SIMD(as_sample_map)(parts, points, &gaps->samples, padded);
        if (parts->count > 1) {
            settle_shared(parts, points, gaps, padded);
        }
        const AsMap map = parts->map;
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            part_gap_lane(&map, points, gaps, lane);
        }
    }
}
