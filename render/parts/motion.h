// Parts that move are drawn by taking the camera into the frame of each body in turn.
#pragma once

#include "render/parts/views.h"
#include "sim/geometry/motion/instant.h"

AS_INLINE AsStance as_shown_stance(const AsPartsView *parts, const AsPartsLens *lens,
                                   uint32_t body) {
    return as_stance_at(parts, lens->shows_rest ? 0 : body, lens->time_s);
}

// For a body's triangles. It knows nothing of the wall.
AS_INLINE AsPartsLens as_lens_in_body(const AsPartsLens *lens, const AsStance *stance) {
    const AsVec3 per_column = as_way_into_body(
        stance, as_vec3(lens->ray_x.per_column, lens->ray_y.per_column, lens->ray_z.per_column));
    const AsVec3 per_row = as_way_into_body(
        stance, as_vec3(lens->ray_x.per_row, lens->ray_y.per_row, lens->ray_z.per_row));
    const AsVec3 at_corner = as_way_into_body(
        stance, as_vec3(lens->ray_x.at_corner, lens->ray_y.at_corner, lens->ray_z.at_corner));
    const AsRamp ray_x = {per_column.x, per_row.x, at_corner.x};
    const AsRamp ray_y = {per_column.y, per_row.y, at_corner.y};
    const AsRamp ray_z = {per_column.z, per_row.z, at_corner.z};
    AsPartsLens own = *lens;
    own.eye = as_into_body(stance, lens->eye);
    own.to_column = as_way_into_body(stance, lens->to_column);
    own.to_row = as_way_into_body(stance, lens->to_row);
    own.to_depth = as_way_into_body(stance, lens->to_depth);
    own.ray_x = ray_x;
    own.ray_y = ray_y;
    own.ray_z = ray_z;
    own.lamp = as_way_into_body(stance, lens->lamp);
    return own;
}

AS_INLINE AsTriangle as_shown_triangle(const AsPartsView *parts, const AsPartsLens *lens,
                                       uint32_t number, bool moves) {
    return as_triangle_at(parts, number, as_moment(moves && !lens->shows_rest, lens->time_s));
}
