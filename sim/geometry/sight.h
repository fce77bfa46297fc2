// The first triangle that a ray from an eye meets. Unlike a touch, a sight has no thickness to
// clip, which makes it cheap enough to take many at once.
#pragma once

#include "sim/geometry/touch.h"

#define AS_FARTHEST_SIGHT 1.1f // in lengths of the ray

// How far along the ray the triangle lies, or infinity. `eye` is in the triangle's frame.
AS_INLINE float as_sight_of(const AsTriangle *triangle, float skin, AsVec3 eye, AsVec3 ray) {
    const float rise = as_dot(ray, as_cross(triangle->x_axis, triangle->y_axis));
    const float share = -eye.z * as_reciprocal(rise); // NaN is never nearer than anything
    const AsVec3 inside =
        as_inside_edges(triangle, skin,
                        as_vec3(eye.x + share * as_dot(ray, triangle->x_axis),
                                eye.y + share * as_dot(ray, triangle->y_axis), 0));
    const float least = as_min(as_min(inside.x, inside.y), as_min(inside.z, share));
    return least >= 0.0f ? share : INFINITY;
}

AS_INLINE AsTouch as_first_sight(const AsPartsView *view, AsVec3 eye, AsVec3 ray) {
    const AsVec3 inverse_ray = as_inverse_path(as_vec3(0, 0, 0), ray);
    AsTouch sight = {AS_FARTHEST_SIGHT, AS_NOWHERE};
    for (uint32_t at = 0; at < view->box_count;) {
        const AsBvhNode box = view->boxes[at];
        const bool crossed = as_crosses_box(&box, eye, inverse_ray, sight.share);
        at = crossed ? at + 1 : box.next;
        for (uint32_t i = box.leaf / 8; crossed && i < box.leaf / 8 + box.leaf % 8; i++) {
            const AsTriangle triangle = view->triangles[i];
            const float share = as_sight_of(&triangle, view->parts[triangle.part].skin,
                                            as_in_triangle_frame(&triangle, eye), ray);
            sight.triangle = share < sight.share ? i : sight.triangle;
            sight.share = as_min(share, sight.share);
        }
    }
    return sight;
}
