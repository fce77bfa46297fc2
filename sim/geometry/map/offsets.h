// How far a point is from a triangle or a box.
#pragma once

#include "sim/geometry/distance.h"
#include "sim/geometry/touch.h"

// To (x, y) from the nearest point of the edge that starts at (0, 0).
static inline AsVec3 as_from_edge(float x, float y, float edge_x, float edge_y) {
    const float share =
        as_clamp((x * edge_x + y * edge_y) / (edge_x * edge_x + edge_y * edge_y), 0.0f, 1.0f);
    return as_vec3(x - share * edge_x, y - share * edge_y, 0);
}

static inline AsVec3 as_shorter(AsVec3 a, AsVec3 b) {
    return as_choose(as_dot(a, a) < as_dot(b, b), a, b);
}

// To a point from the triangle's nearest, both in the triangle's frame.
static inline AsVec3 as_from_triangle(const AsTriangle *triangle, AsVec3 at) {
    const float height = triangle->apex_y;
    const float left = triangle->apex_x;
    const float right = triangle->length - left;
    if (at.y >= 0 && height * at.x >= left * at.y &&
        height * (triangle->length - at.x) >= right * at.y) {
        return as_vec3(0, 0, at.z);
    }
    const AsVec3 flat = as_shorter(as_shorter(as_from_edge(at.x, at.y, triangle->length, 0),
                                              as_from_edge(at.x, at.y, left, height)),
                                   as_from_edge(at.x - triangle->length, at.y, -right, height));
    return as_vec3(flat.x, flat.y, at.z);
}

static inline float as_distance2_to_box(const AsBvhNode *box, AsVec3 at) {
    const AsVec3 offset = as_sub(at, as_clamp_to_box(at, box->low, box->high));
    return as_dot(offset, offset);
}
