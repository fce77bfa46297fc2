// Where a straight path first touches a part.
#pragma once

#include "sim/geometry/view.h"

typedef struct AsTouch {
    float share;       // of the path that comes before it
    uint32_t triangle; // AS_NOWHERE if nothing is touched
} AsTouch;

// z is the height over the triangle's plane.
AS_INLINE AsVec3 as_in_triangle_frame(const AsTriangle *triangle, AsVec3 point) {
    const AsVec3 offset = as_sub(point, triangle->origin);
    return as_vec3(as_dot(offset, triangle->x_axis), as_dot(offset, triangle->y_axis),
                   as_dot(offset, as_cross(triangle->x_axis, triangle->y_axis)));
}

AS_INLINE AsVec3 as_front_normal(const AsTriangle *triangle) {
    return as_scale(as_cross(triangle->x_axis, triangle->y_axis), triangle->flipped ? -1.0f : 1.0f);
}

typedef struct AsStretch {
    float begin, end; // shares of a path; empty if begin > end
} AsStretch;

// Keeps the part of a stretch on which a linear function is not negative. It is given at the ends
// of the path, and must not be negative at both.
AS_INLINE AsStretch as_clip(AsStretch stretch, float at_start, float at_end) {
    const float crossing = at_start * as_reciprocal(at_start - at_end);
    const float begin = at_start < 0.0f ? crossing : 0.0f;
    const float end = at_end < 0.0f ? crossing : 1.0f;
    const AsStretch kept = {as_max(stretch.begin, begin), as_min(stretch.end, end)};
    return kept;
}

// For each edge, moved out by `skin` or a little more: not negative on its inner side.
AS_INLINE AsVec3 as_inside_edges(const AsTriangle *triangle, float skin, AsVec3 local) {
    const float height = triangle->apex_y;
    const float left = triangle->apex_x;
    const float right = triangle->length - left;
    return as_vec3(skin + local.y, height * (skin + local.x) + left * (skin - local.y),
                   height * (skin + triangle->length - local.x) + right * (skin - local.y));
}

// Clips the path to the triangle grown by `skin` all round. Neighbours so overlap by more than
// rounding can move them, and even a grazing path finds no crack between them.
AS_INLINE AsStretch as_stretch_in_triangle(const AsTriangle *triangle, float skin, AsVec3 from,
                                           AsVec3 to, AsStretch stretch) {
    const AsVec3 a = as_in_triangle_frame(triangle, from);
    const AsVec3 b = as_in_triangle_frame(triangle, to);
    const AsVec3 inside_a = as_inside_edges(triangle, skin, a);
    const AsVec3 inside_b = as_inside_edges(triangle, skin, b);

    // One branch rules out most triangles: both ends lie beyond one of the five faces.
    const float by_edges =
        as_min(as_min(as_max(inside_a.x, inside_b.x), as_max(inside_a.y, inside_b.y)),
               as_max(inside_a.z, inside_b.z));
    const float by_plane = skin + as_min(as_max(a.z, b.z), -as_min(a.z, b.z));
    if (as_min(by_edges, by_plane) < 0.0f) {
        stretch.end = -1.0f;
        return stretch;
    }
    stretch = as_clip(as_clip(stretch, skin - a.z, skin - b.z), skin + a.z, skin + b.z);
    stretch = as_clip(as_clip(stretch, inside_a.x, inside_b.x), inside_a.y, inside_b.y);
    return as_clip(stretch, inside_a.z, inside_b.z);
}

AS_INLINE AsStretch as_clip_to_slab(AsStretch stretch, float low, float high, float inverse_path) {
    const float at_low = low * inverse_path;
    const float at_high = high * inverse_path;
    const AsStretch inside = {as_max(stretch.begin, as_min(at_low, at_high)),
                              as_min(stretch.end, as_max(at_low, at_high))};
    return inside;
}

AS_INLINE bool as_crosses_box(const AsBvhNode *box, AsVec3 from, AsVec3 inverse_path, float until) {
    AsStretch stretch = {0.0f, until};
    stretch = as_clip_to_slab(stretch, box->low.x - from.x, box->high.x - from.x, inverse_path.x);
    stretch = as_clip_to_slab(stretch, box->low.y - from.y, box->high.y - from.y, inverse_path.y);
    stretch = as_clip_to_slab(stretch, box->low.z - from.z, box->high.z - from.z, inverse_path.z);
    return stretch.begin <= stretch.end;
}

AS_INLINE float as_finite_reciprocal(float x) {
    return as_reciprocal(fabsf(x) > 1e-20f ? x : 1e-20f);
}

AS_INLINE AsVec3 as_inverse_path(AsVec3 from, AsVec3 to) {
    const AsVec3 path = as_sub(to, from);
    return as_vec3(as_finite_reciprocal(path.x), as_finite_reciprocal(path.y),
                   as_finite_reciprocal(path.z));
}

// A tie goes to the last triangle, so that the order of a search does not matter.
AS_INLINE AsTouch as_touch_in_leaf(const AsPartsView *view, uint32_t leaf, AsVec3 from, AsVec3 to,
                                   AsTouch touch) {
    for (uint32_t i = leaf / 8; i < leaf / 8 + leaf % 8; i++) {
        const AsTriangle triangle = view->triangles[i];
        const AsStretch open = {0.0f, touch.share};
        const AsStretch inside =
            as_stretch_in_triangle(&triangle, view->parts[triangle.part].skin, from, to, open);
        if (inside.begin <= inside.end &&
            (inside.begin < touch.share || touch.triangle == AS_NOWHERE || i > touch.triangle)) {
            touch.share = inside.begin;
            touch.triangle = i;
        }
    }
    return touch;
}

AS_INLINE AsTouch as_first_touch(const AsPartsView *view, AsVec3 from, AsVec3 to) {
    const AsVec3 inverse_path = as_inverse_path(from, to);
    AsTouch touch = {1.0f, AS_NOWHERE};
    for (uint32_t at = 0; at < view->box_count;) {
        // Finding a leaf is a loop of its own, so that a warp's lanes test triangles together.
        uint32_t leaf = 0;
        while (leaf == 0 && at < view->box_count) {
            const AsBvhNode box = view->boxes[at];
            const bool crossed = as_crosses_box(&box, from, inverse_path, touch.share);
            leaf = crossed ? box.leaf : 0;
            at = crossed ? at + 1 : box.next;
        }
        touch = as_touch_in_leaf(view, leaf, from, to, touch);
    }
    return touch;
}
