// Reads the distance map: which way the nearest surface of any part lies, and where there is none.
//
// The map is a grid of cubic cells over the parts of one body. A cell may be split into 2 to 8
// smaller ones along each side, and those in turn, so that each part has cells to suit its own
// size. A cell that is not split has a node. Finding it takes one read for each level, however many
// parts there are. Where the nearest part changes within a cell, the two parts share it, with a
// node each.
#pragma once

#include "sim/geometry/view.h"

#define AS_MAP_MARGIN 5 // coarse cells round a part
#define AS_FINE_CELLS 4 // along the side of a coarse one
#define AS_MOST_SPLIT 8

// A split is AS_MOST_SPLIT * the first smaller cell + how many lie along a side - 1. A whole cell
// is split into just itself, so every lane of a vector can go down the same number of levels.
AS_INLINE uint32_t as_split_of(int32_t first, int32_t side) {
    return AS_MOST_SPLIT * (uint32_t)first + (uint32_t)side - 1;
}

typedef struct AsMapCell {
    AsVec3 low;
    float per_metre; // 1 over its width
    int32_t number;
} AsMapCell;

AS_INLINE int32_t as_whole_steps(float steps, int32_t count) {
    return (int32_t)as_clamp(steps, 0.0f, (float)(count - 1));
}

AS_INLINE AsVec3 as_cell_corner(AsMapCell first, int32_t i, int32_t j, int32_t k) {
    return as_add_scaled(first.low, as_vec3((float)i, (float)j, (float)k),
                         as_reciprocal(first.per_metre));
}

// The cell nearest to `point` in a block of them that begins with `first`.
AS_INLINE AsMapCell as_cell_in_block(AsMapCell first, int32_t columns, int32_t rows, int32_t layers,
                                     AsVec3 point) {
    const AsVec3 steps = as_scale(as_sub(point, first.low), first.per_metre);
    const int32_t i = as_whole_steps(steps.x, columns);
    const int32_t j = as_whole_steps(steps.y, rows);
    const int32_t k = as_whole_steps(steps.z, layers);
    const AsMapCell cell = {as_cell_corner(first, i, j, k), first.per_metre,
                            first.number + (k * rows + j) * columns + i};
    return cell;
}

AS_INLINE AsMapCell as_top_cell(const AsMap *map, AsVec3 point) {
    const AsMapCell first = {as_vec3(map->low.x, map->low.y, map->low.z), map->per_metre, 0};
    return as_cell_in_block(first, map->size[0], map->size[1], map->size[2], point);
}

// One level down from a cell with this split.
AS_INLINE AsMapCell as_inner_cell(AsMapCell cell, uint32_t split, AsVec3 point) {
    const int32_t side = (int32_t)(split % AS_MOST_SPLIT) + 1;
    const AsMapCell first = {as_vec3(cell.low.x, cell.low.y, cell.low.z),
                             cell.per_metre * (float)side, (int32_t)(split / AS_MOST_SPLIT)};
    return as_cell_in_block(first, side, side, side, point);
}

// In place of a direction, a shared cell's node has this plus the number of the first of two nodes:
// the farther part's, and then the nearer's.
#define AS_SHARED_BITS 0x40000000U // of 2.0f

AS_INLINE bool as_is_shared(AsMapNode node) {
    return node.away.x >= as_float_of(AS_SHARED_BITS);
}

AS_INLINE const AsMapNode *as_shared_nodes(const AsPartsView *view, AsMapNode node) {
    return view->map_nodes + (as_bits_of(node.away.x) - AS_SHARED_BITS);
}

// A node's direction has bits to spare. The lowest byte of its y tells how slender the nearest
// surface is, and that of its z is the part's number plus 1.
AS_INLINE uint32_t as_feature_of(AsVec3 away) {
    return (as_bits_of(away.y) & 255U) | (as_bits_of(away.z) & 255U) << 8;
}

#define AS_WIDEST_FEATURE_BITS 0x44800000U // of 1024.0f
#define AS_FEATURE_STEP_BITS 0x00100000U   // an eighth of an octave

// The radius of a rod, or half the width of a strip; 1024 m for what is not slender.
AS_INLINE float as_feature_size(AsGap gap) {
    return as_float_of(AS_WIDEST_FEATURE_BITS - (gap.feature & 255U) * AS_FEATURE_STEP_BITS);
}

// AS_NOWHERE for the wall.
AS_INLINE uint32_t as_part_at(AsGap gap) {
    return (gap.feature >> 8) - 1;
}

typedef struct AsMapSample {
    AsVec3 away;
    float distance;
    AsVec3 node; // where these two hold
    float width; // of its cell
} AsMapSample;

AS_INLINE AsMapSample as_sample_of(AsMapCell cell, AsMapNode node) {
    const float width = as_reciprocal(cell.per_metre);
    const AsMapSample sample = {as_vec3(node.away.x, node.away.y, node.away.z), node.distance,
                                as_add_scaled(cell.low, as_vec3(0.5f, 0.5f, 0.5f), width), width};
    return sample;
}

AS_INLINE AsMapCell as_map_cell(const AsPartsView *view, AsVec3 point) {
    AsMapCell cell = as_top_cell(&view->map, point);
    for (int32_t level = 0; level < view->map.depth; level++) {
        cell = as_inner_cell(cell, view->map_splits[cell.number], point);
    }
    return cell;
}

// For its empty ball alone, since the cell may be shared.
AS_INLINE AsMapSample as_map_sample(const AsPartsView *view, AsVec3 point) {
    const AsMapCell cell = as_map_cell(view, point);
    return as_sample_of(cell, view->map_nodes[cell.number]);
}

AS_INLINE AsVec3 as_clamp_to_box(AsVec3 point, AsVec3 low, AsVec3 high) {
    return as_vec3(as_clamp(point.x, low.x, high.x), as_clamp(point.y, low.y, high.y),
                   as_clamp(point.z, low.z, high.z));
}

// The nearer of `gap` and the gap to the plane that a node stands for. That touches the surface
// nearest to the node, and so is exact on a flat face and serves both sides of a sheet.
AS_INLINE AsGap as_gap_with_plane(const AsMap *map, AsMapSample sample, AsVec3 point, AsGap gap) {
    const AsVec3 inside = as_clamp_to_box(point, map->low, map->high);
    const float over_plane = sample.distance + as_dot(sample.away, as_sub(inside, sample.node));
    const AsVec3 from_surface = as_add_scaled(as_sub(point, inside), sample.away, over_plane);
    const float height2 = as_dot(from_surface, from_surface) + 1e-20f;
    const float inverse_height = as_rsqrt(height2);
    const float height = height2 * inverse_height;
    const bool nearer = height < gap.height;
    const AsGap nearest = {as_choose(nearer, as_scale(from_surface, inverse_height), gap.normal),
                           nearer ? height : gap.height,
                           nearer ? as_feature_of(sample.away) : gap.feature};
    return nearest;
}

// The nearer of `gap` and the gap to the parts. `sample` is set to the nearest part's node.
AS_INLINE AsGap as_gap_with_parts(const AsPartsView *view, AsVec3 point, AsGap gap,
                                  AsMapSample *sample) {
    const AsMapCell cell = as_map_cell(view, point);
    AsMapNode node = view->map_nodes[cell.number];
    if (as_is_shared(node)) {
        const AsMapNode *both = as_shared_nodes(view, node);
        gap = as_gap_with_plane(&view->map, as_sample_of(cell, both[0]), point, gap);
        node = both[1];
    }
    *sample = as_sample_of(cell, node);
    return as_gap_with_plane(&view->map, *sample, point, gap);
}

// The wall is the plane z = -wall_depth.
AS_INLINE AsGap as_gap_to_wall(float wall_depth, AsVec3 point) {
    const AsGap gap = {as_vec3(0, 0, 1), point.z + wall_depth, 0};
    return gap;
}

// To the wall or a still part. `sample` is set if there is one.
AS_INLINE AsGap as_gap_at(const AsPartsView *view, float wall_depth, AsVec3 point,
                          AsMapSample *sample) {
    const AsGap gap = as_gap_to_wall(wall_depth, point);
    return view->box_count > 0 ? as_gap_with_parts(view, point, gap, sample) : gap;
}

// No surface is nearer than this to a node with this distance. The map is not exact, least of all
// many cells out: there, thousands of a fine mesh's triangles are nearly as near as the nearest.
AS_INLINE float as_sure_distance(float distance, float cell_width) {
    return 0.998f * distance - 0.1f * as_max(distance - (AS_MAP_MARGIN + 1) * cell_width, 0.0f);
}

// Round each node lies a ball with no surface in it. Negative if the path stays inside that.
// These tests give numbers, because combining truths would keep a loop scalar.
AS_INLINE float as_past_empty_ball(const AsMap *map, AsMapSample sample, AsVec3 from, AsVec3 to) {
    const float radius =
        as_max(as_sure_distance(sample.distance, sample.width) - 4.0f * map->skin, 0.0f);
    const AsVec3 a = as_sub(from, sample.node);
    const AsVec3 b = as_sub(to, sample.node);
    return as_max(as_dot(a, a), as_dot(b, b)) - radius * radius;
}

AS_INLINE float as_overlap(float from, float to, float low, float high) {
    return as_min(as_max(from, to) - low, high - as_min(from, to));
}

// Negative if the path keeps clear of the box round all parts.
AS_INLINE float as_into_bounds(const AsMap *map, AsVec3 from, AsVec3 to) {
    const float x = as_overlap(from.x, to.x, map->parts_low.x, map->parts_high.x);
    const float y = as_overlap(from.y, to.y, map->parts_low.y, map->parts_high.y);
    const float z = as_overlap(from.z, to.z, map->parts_low.z, map->parts_high.z);
    return as_min(as_min(x, y), z);
}

// A place well out from the sample of a path's middle, along the nearest surface's `normal`. The
// ball there is large, and so holds even a path that skims the surface.
AS_INLINE AsVec3 as_outer_place(AsMapSample middle, AsVec3 from, AsVec3 to, AsVec3 normal) {
    const float reach = (AS_MAP_MARGIN - 0.5f) * AS_FINE_CELLS * middle.width;
    return as_add_scaled(as_scale(as_add(from, to), 0.5f), normal, reach);
}

// A path to NaN is not searched: its parcel leaves the air by itself.
AS_INLINE bool as_is_finite_place(AsVec3 place) {
    return fabsf(place.x + place.y + place.z) < INFINITY;
}

// False where the map rules a touch out. `middle` is a sample from near the path's middle.
AS_INLINE bool as_may_touch(const AsPartsView *view, AsMapSample middle, AsVec3 from, AsVec3 to,
                            AsVec3 normal) {
    if (view->box_count == 0 || as_into_bounds(&view->map, from, to) < 0.0f ||
        as_past_empty_ball(&view->map, middle, from, to) < 0.0f) {
        return false;
    }
    const AsMapSample outer = as_map_sample(view, as_outer_place(middle, from, to, normal));
    return as_past_empty_ball(&view->map, outer, from, to) >= 0.0f && as_is_finite_place(to);
}
