// The preview ring: a line of even width on the picture, outlined so that it shows on any paint.
#pragma once

#include "render/shading/wall.h"

// How far a pixel is from the circle, in pixels: the distance in the plane over its gradient.
AS_INLINE float as_ring_distance(const AsRingSprite *ring, AsWallPoint point) {
    const AsWallView *plane = &ring->plane;
    const float radius2 = point.x * point.x + point.y * point.y;
    const float across = point.x * plane->x_over_depth.per_column +
                         point.y * plane->y_over_depth.per_column -
                         radius2 * plane->nearness.per_column;
    const float down = point.x * plane->x_over_depth.per_row +
                       point.y * plane->y_over_depth.per_row - radius2 * plane->nearness.per_row;
    const float radius = as_sqrt(radius2) + 1e-12f;
    return fabsf(radius - ring->radius) * radius *
           as_reciprocal(point.depth * as_sqrt(across * across + down * down) + 1e-18f);
}

AS_INLINE AsVec3 as_ring_over(const AsRingSprite *ring, float column, float row, AsVec3 behind) {
    const AsWallPoint point = as_wall_point(&ring->plane, column, row);
    const float distance = point.seen > 0.0f ? as_ring_distance(ring, point) : 1e9f;
    const float width = ring->plane.line_width;
    behind = as_lerp(behind, ring->outline, 0.85f * as_saturate(2.0f * width + 0.5f - distance));
    return as_lerp(behind, ring->color, as_saturate(width + 0.5f - distance));
}
