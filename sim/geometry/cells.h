// The film on a triangle. It is cut into columns across its longest edge, and each column into rows
// of equal area, so cells have about one size whatever the triangle's, and none is a cut-off crumb.
// Columns run parallel to the shortest edge, or in a blunt triangle square to the longest.
#pragma once

#include "sim/geometry/touch.h"

// How far a column of the apex's height leans along the longest edge.
AS_INLINE float as_column_lean(const AsTriangle *triangle) {
    return triangle->blunt ? 0.0f : triangle->apex_x;
}

// The share of the longest edge at which the tallest column stands.
AS_INLINE float as_column_peak(const AsTriangle *triangle) {
    return triangle->blunt ? triangle->apex_x * as_reciprocal(triangle->length) : 0.0f;
}

// As a share of the apex's.
AS_INLINE float as_column_height(float peak, float along) {
    return along < peak ? along * as_reciprocal(peak) : (1.0f - along) * as_reciprocal(1.0f - peak);
}

AS_INLINE uint32_t as_whole_share(float share, uint32_t count) {
    const float whole = (float)(int32_t)count;
    const uint32_t index = (uint32_t)(int32_t)as_clamp(share * whole, 0.0f, whole);
    return index < count ? index : count - 1;
}

// The cell at `point` on the side that faces `seen_from`.
AS_INLINE uint32_t as_cell_at(const AsPartsView *view, const AsTriangle *triangle, AsVec3 point,
                              AsVec3 seen_from) {
    const AsVec3 local = as_in_triangle_frame(triangle, point);
    const float up = local.y * as_reciprocal(triangle->apex_y);
    const float along = as_clamp(
        (local.x - as_column_lean(triangle) * up) * as_reciprocal(triangle->length), 0.0f, 1.0f);
    const uint32_t *starts =
        view->column_starts + triangle->first_column + as_whole_share(along, triangle->columns);
    const uint32_t rows = (starts[1] - starts[0]) >> (triangle->sides - 1);
    const float height = as_max(as_column_height(as_column_peak(triangle), along), 1e-9f);
    const bool behind = (as_in_triangle_frame(triangle, seen_from).z < 0.0f) != triangle->flipped;
    return starts[0] + triangle->sides * as_whole_share(up * as_reciprocal(height), rows) +
           (behind && triangle->sides == 2);
}
