// Reads the parts' distance maps: which way the nearest surface lies, and where there is none.
#pragma once

#include "sim/geometry/view.h"

typedef struct AsMapSample {
    AsVec3 away;
    float distance;
    AsVec3 node; // where these two hold
} AsMapSample;

AS_INLINE AsVec3 as_clamp_to_map(const AsPart *part, AsVec3 point) {
    const AsVec3 low = part->map_low;
    const float cell = AS_BRICK_SIDE * part->node_spacing;
    const float inset = 0.5f * part->node_spacing;
    return as_vec3(as_clamp(point.x, low.x, low.x + cell * (float)part->map_size[0] - inset),
                   as_clamp(point.y, low.y, low.y + cell * (float)part->map_size[1] - inset),
                   as_clamp(point.z, low.z, low.z + cell * (float)part->map_size[2] - inset));
}

// Of the fine node with these indices if `fine` is -1, or of the coarse one round it if it is 0.
AS_INLINE AsVec3 as_node_position(const AsPart *part, int32_t i, int32_t j, int32_t k,
                                  int32_t fine) {
    const int32_t mask = fine | -AS_BRICK_SIDE;
    const float middle = 0.5f * (float)(AS_BRICK_SIDE - (fine & (AS_BRICK_SIDE - 1)));
    const AsVec3 steps =
        as_vec3((float)(i & mask) + middle, (float)(j & mask) + middle, (float)(k & mask) + middle);
    return as_add_scaled(part->map_low, steps, part->node_spacing);
}

// The node nearest to a point that as_clamp_to_map has given.
AS_INLINE AsMapSample as_map_sample(const AsPartsView *view, const AsPart *part, AsVec3 point) {
    const AsVec3 steps = as_scale(as_sub(point, part->map_low), part->nodes_per_metre);
    const int32_t i = (int32_t)steps.x;
    const int32_t j = (int32_t)steps.y;
    const int32_t k = (int32_t)steps.z;
    const int32_t cell = ((k >> 2) * part->map_size[1] + (j >> 2)) * part->map_size[0] + (i >> 2);
    const int32_t brick = (int32_t)view->bricks[(int32_t)part->first_brick_entry + cell];
    const int32_t in_brick = (k & 3) << 4 | (j & 3) << 2 | (i & 3);
    const int32_t fine = -brick >> 31; // a mask, since a branch would keep a loop scalar
    const int32_t index =
        brick + (in_brick & fine) + (((int32_t)part->first_coarse_node + cell) & ~fine);
#ifdef __CUDA_ARCH__
    const AsMapNode node = view->map_nodes[index];
#else
    // Only loads of plain floats become SIMD gathers.
    const float *floats = (const float *)view->map_nodes;
    const int32_t at = 4 * index;
    const AsMapNode node = {{floats[at], floats[at + 1], floats[at + 2]}, floats[at + 3]};
#endif
    const AsMapSample sample = {as_vec3(node.away.x, node.away.y, node.away.z), node.distance,
                                as_node_position(part, i, j, k, fine)};
    return sample;
}

// The nearer of `gap` and the gap to this part. A node stands for the plane that touches the
// surface nearest to it, which is exact on a flat face and serves both sides of a sheet.
AS_INLINE AsGap as_gap_with_part(const AsPartsView *view, const AsPart *part, AsVec3 point,
                                 AsGap gap) {
    const AsVec3 inside = as_clamp_to_map(part, point);
    const AsMapSample sample = as_map_sample(view, part, inside);
    const float over_plane = sample.distance + as_dot(sample.away, as_sub(inside, sample.node));
    const AsVec3 from_surface = as_add_scaled(as_sub(point, inside), sample.away, over_plane);
    const float height2 = as_dot(from_surface, from_surface) + 1e-20f;
    const float inverse_height = as_rsqrt(height2);
    const float height = height2 * inverse_height;
    const bool nearer = height < gap.height;
    const AsGap nearest = {as_choose(nearer, as_scale(from_surface, inverse_height), gap.normal),
                           nearer ? height : gap.height};
    return nearest;
}

// No surface is nearer than this to a node with this distance. Maps are not exact, least of all far
// out: there, thousands of a fine mesh's triangles are nearly as near as the nearest.
AS_INLINE float as_sure_distance(const AsPart *part, float distance) {
    const float far = (AS_MAP_MARGIN + 1) * AS_BRICK_SIDE * part->node_spacing;
    return 0.998f * distance - 0.1f * as_max(distance - far, 0.0f);
}

// Round each node lies a ball with no surface in it. Negative if the path stays inside that.
// These tests give numbers, because combining truths would keep a loop scalar.
AS_INLINE float as_past_empty_ball(const AsPartsView *view, const AsPart *part, AsVec3 near,
                                   AsVec3 from, AsVec3 to) {
    const AsMapSample sample = as_map_sample(view, part, as_clamp_to_map(part, near));
    const float radius = as_max(as_sure_distance(part, sample.distance) - 4.0f * part->skin, 0.0f);
    const AsVec3 a = as_sub(from, sample.node);
    const AsVec3 b = as_sub(to, sample.node);
    return as_max(as_dot(a, a), as_dot(b, b)) - radius * radius;
}

AS_INLINE float as_overlap(float from, float to, float low, float high) {
    return as_min(as_max(from, to) - low, high - as_min(from, to));
}

// Negative if the path keeps clear of the part's bounds.
AS_INLINE float as_into_bounds(const AsPart *part, AsVec3 from, AsVec3 to) {
    const float x = as_overlap(from.x, to.x, part->low.x, part->high.x);
    const float y = as_overlap(from.y, to.y, part->low.y, part->high.y);
    const float z = as_overlap(from.z, to.z, part->low.z, part->high.z);
    return as_min(as_min(x, y), z);
}

// `normal` points away from the nearest surface. The ball of a node well out that way is large, and
// so holds even a path that skims the surface.
AS_INLINE float as_past_outer_ball(const AsPartsView *view, const AsPart *part, AsVec3 from,
                                   AsVec3 to, AsVec3 normal) {
    const float reach = (AS_MAP_MARGIN - 0.5f) * AS_BRICK_SIDE * part->node_spacing;
    const AsVec3 middle = as_scale(as_add(from, to), 0.5f);
    return as_past_empty_ball(view, part, as_add_scaled(middle, normal, reach), from, to);
}

// False where the maps rule a touch out.
AS_INLINE bool as_may_touch(const AsPartsView *view, AsVec3 from, AsVec3 to, AsVec3 normal) {
    for (const AsPart *part = view->parts; part < view->parts + view->count; part++) {
        if (as_into_bounds(part, from, to) >= 0.0f &&
            as_past_outer_ball(view, part, from, to, normal) >= 0.0f &&
            as_past_empty_ball(view, part, as_scale(as_add(from, to), 0.5f), from, to) >= 0.0f) {
            return fabsf(to.x + to.y + to.z) < INFINITY; // NaN leaves the air by itself
        }
    }
    return false;
}
