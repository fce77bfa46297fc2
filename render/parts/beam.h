// Rasterises the triangles that a rectangle of the picture looks at. The CPU takes a tile at a
// time, and a GPU thread one pixel.
#pragma once

#include "render/parts/motion.h"
#include "render/shading/part.h"
#include "sim/geometry/touch.h"

// Pixels by which a triangle is grown, so that rounding leaves no crack beside it.
#define AS_OVERLAP (1.0f / 64)

// Places in it are pixels from its top left corner, which keeps the numbers small.
typedef struct AsBeam {
    float left, top, width, height;
    AsVec3 to_column, to_row;
} AsBeam;

AS_INLINE AsBeam as_beam(const AsPartsLens *lens, float left, float top, int width, int height) {
    const AsBeam beam = {left,
                         top,
                         (float)width,
                         (float)height,
                         as_add_scaled(lens->to_column, lens->to_depth, -left),
                         as_add_scaled(lens->to_row, lens->to_depth, -top)};
    return beam;
}

AS_INLINE AsVec3 as_ray_through(const AsPartsLens *lens, float column, float row) {
    return as_vec3(as_ramp_at(lens->ray_x, column, row), as_ramp_at(lens->ray_y, column, row),
                   as_ramp_at(lens->ray_z, column, row));
}

// Whether a box reaches the side of a plane through the eye that `inwards` points to.
AS_INLINE bool as_reaches(AsVec3 inwards, AsVec3 low, AsVec3 high) {
    return as_max(inwards.x * low.x, inwards.x * high.x) +
               as_max(inwards.y * low.y, inwards.y * high.y) +
               as_max(inwards.z * low.z, inwards.z * high.z) >=
           0.0f;
}

// The next leaf from box `*at` on that the beam may touch, as AsBvhNode has it; 0 after the last.
AS_INLINE uint32_t as_next_leaf(const AsPartsView *parts, const AsPartsLens *lens,
                                const AsBeam *beam, uint32_t *at) {
    const AsVec3 from_right = as_sub(as_scale(lens->to_depth, beam->width), beam->to_column);
    const AsVec3 from_bottom = as_sub(as_scale(lens->to_depth, beam->height), beam->to_row);
    uint32_t leaf = 0;
    while (leaf == 0 && *at < parts->box_count) {
        const AsBvhNode box = parts->boxes[*at];
        const AsVec3 low = as_sub(box.low, lens->eye);
        const AsVec3 high = as_sub(box.high, lens->eye);
        const bool seen = as_reaches(beam->to_column, low, high) &&
                          as_reaches(from_right, low, high) &&
                          as_reaches(beam->to_row, low, high) && as_reaches(from_bottom, low, high);
        leaf = seen ? box.leaf : 0;
        *at = seen ? *at + 1 : box.next;
    }
    return leaf;
}

// A triangle as the beam sees it.
typedef struct AsOutline {
    AsRamp edges[3]; // none is negative inside
    AsRamp nearness;
    float most_nearness;
    float left, top, right, bottom;
    uint32_t tag;
} AsOutline;

#define AS_TAG_LEVELS (AS_FULL_LIGHT + 1)

// The nearest triangle at one place so far.
typedef struct AsSample {
    float nearness;
    uint32_t tag; // AS_TAG_LEVELS * the triangle + its light, or AS_NOWHERE
} AsSample;

// The wall. A part that lies flat on it is in front.
AS_INLINE AsSample as_bare_sample(const AsPartsLens *lens, float column, float row) {
    const AsSample sample = {
        as_max(0.9999f * as_ramp_at(lens->wall_nearness, column, row), AS_HORIZON_NEARNESS),
        AS_NOWHERE};
    return sample;
}

// Column * depth, row * depth and depth. Edges made of these need no clipping at the eye.
AS_INLINE AsVec3 as_in_beam(const AsPartsLens *lens, const AsBeam *beam, AsVec3 offset) {
    return as_vec3(as_dot(beam->to_column, offset), as_dot(beam->to_row, offset),
                   as_dot(lens->to_depth, offset));
}

AS_INLINE AsRamp as_edge(AsVec3 corner, AsVec3 along, float sense) {
    const AsVec3 line = as_scale(as_cross(corner, along), sense);
    const AsRamp edge = {line.x, line.y, line.z + AS_OVERLAP * (fabsf(line.x) + fabsf(line.y))};
    return edge;
}

// One that reaches behind the eye may be anywhere in the beam.
AS_INLINE void as_bound_outline(const AsBeam *beam, AsVec3 a, AsVec3 b, AsVec3 c,
                                AsOutline *outline) {
    outline->left = outline->top = 0.0f;
    outline->right = beam->width;
    outline->bottom = beam->height;
    outline->most_nearness = 1e30f;
    if (as_min(a.z, as_min(b.z, c.z)) > 1e-12f) {
        const AsVec3 near = as_vec3(as_reciprocal(a.z), as_reciprocal(b.z), as_reciprocal(c.z));
        const AsVec3 x = as_vec3(a.x * near.x, b.x * near.y, c.x * near.z);
        const AsVec3 y = as_vec3(a.y * near.x, b.y * near.y, c.y * near.z);
        outline->left = as_max(as_min(x.x, as_min(x.y, x.z)) - AS_OVERLAP, 0.0f);
        outline->top = as_max(as_min(y.x, as_min(y.y, y.z)) - AS_OVERLAP, 0.0f);
        outline->right = as_min(as_max(x.x, as_max(x.y, x.z)) + AS_OVERLAP, beam->width);
        outline->bottom = as_min(as_max(y.x, as_max(y.y, y.z)) + AS_OVERLAP, beam->height);
        outline->most_nearness = as_max(near.x, as_max(near.y, near.z));
    }
}

// Returns false if the beam cannot see it. The inside of a closed part is never seen.
AS_INLINE bool as_outline(const AsPartsView *parts, const AsPartsLens *lens, const AsBeam *beam,
                          uint32_t index, AsOutline *outline) {
    const AsTriangle *triangle = &parts->triangles[index];
    const AsVec3 normal = as_cross(triangle->x_axis, triangle->y_axis);
    const AsVec3 offset = as_sub(triangle->origin, lens->eye);
    const float eye_height = -as_dot(normal, offset);
    if (fabsf(eye_height) < 1e-12f ||
        (triangle->sides == 1 && (eye_height < 0.0f) != triangle->flipped)) {
        return false;
    }
    const AsVec3 a = as_in_beam(lens, beam, offset);
    const AsVec3 to_b = as_in_beam(lens, beam, as_scale(triangle->x_axis, triangle->length));
    const AsVec3 to_c = as_in_beam(lens, beam,
                                   as_add_scaled(as_scale(triangle->x_axis, triangle->apex_x),
                                                 triangle->y_axis, triangle->apex_y));
    const AsVec3 b = as_add(a, to_b);
    as_bound_outline(beam, a, b, as_add(a, to_c), outline);
    if (outline->left > outline->right || outline->top > outline->bottom) {
        return false;
    }

    const float side = eye_height > 0.0f ? 1.0f : -1.0f;
    outline->edges[0] = as_edge(a, to_b, -side);
    outline->edges[1] = as_edge(b, as_sub(to_c, to_b), -side);
    outline->edges[2] = as_edge(a, to_c, side);
    const AsVec3 approach = as_scale(normal, -as_reciprocal(eye_height));
    outline->nearness.per_column = as_dot(
        approach, as_vec3(lens->ray_x.per_column, lens->ray_y.per_column, lens->ray_z.per_column));
    outline->nearness.per_row =
        as_dot(approach, as_vec3(lens->ray_x.per_row, lens->ray_y.per_row, lens->ray_z.per_row));
    outline->nearness.at_corner = as_dot(approach, as_ray_through(lens, beam->left, beam->top));
    outline->tag = AS_TAG_LEVELS * index + as_light_level(side * as_dot(normal, lens->lamp));
    return true;
}

AS_INLINE AsSample as_cover_sample(const AsOutline *outline, float x, float y, AsSample sample) {
    float inside = as_min(as_min(x - outline->left, outline->right - x),
                          as_min(y - outline->top, outline->bottom - y));
    inside = as_min(inside, as_ramp_at(outline->edges[0], x, y));
    inside = as_min(inside, as_ramp_at(outline->edges[1], x, y));
    inside = as_min(inside, as_ramp_at(outline->edges[2], x, y));
    const float nearness = as_min(as_ramp_at(outline->nearness, x, y), outline->most_nearness);
    const bool covers = as_min(inside, nearness - sample.nearness) > 0.0f;
    const AsSample covered = {covers ? nearness : sample.nearness,
                              covers ? outline->tag : sample.tag};
    return covered;
}
