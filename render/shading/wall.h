// The wall, the paper on it, and the cans' shadows on both.
#pragma once

#include "render/shading/light.h"
#include "render/view.h"
#include "sim/base/swatch.h"

// Rays that miss the wall end this near, so far away that it has faded into the dark.
#define AS_HORIZON_NEARNESS 1e-7f

typedef struct AsWallPoint {
    float x, y;
    float pixel_width, pixel_height; // how much of the wall the pixel covers
    float depth;
    float seen; // 1, or 0 where the ray misses
} AsWallPoint;

AS_INLINE float as_wall_footprint(AsRamp over_depth, AsRamp nearness, float place, float depth) {
    return depth * (fabsf(over_depth.per_column - place * nearness.per_column) +
                    fabsf(over_depth.per_row - place * nearness.per_row));
}

AS_INLINE AsWallPoint as_wall_point(const AsWallView *wall, float column, float row) {
    const float nearness = as_ramp_at(wall->nearness, column, row);
    AsWallPoint point;
    point.seen = nearness > AS_HORIZON_NEARNESS ? 1.0f : 0.0f;
    point.depth = as_reciprocal(as_max(nearness, AS_HORIZON_NEARNESS));
    point.x = as_ramp_at(wall->x_over_depth, column, row) * point.depth;
    point.y = as_ramp_at(wall->y_over_depth, column, row) * point.depth;
    point.pixel_width = as_wall_footprint(wall->x_over_depth, wall->nearness, point.x, point.depth);
    point.pixel_height =
        as_wall_footprint(wall->y_over_depth, wall->nearness, point.y, point.depth);
    return point;
}

// How much of a pixel the nearest joint between tiles covers. Joints too close to tell apart fade.
AS_INLINE float as_wall_joint(float tiles, float tiles_per_pixel, float width) {
    const float rounder = 12582912.0f;
    const float distance = fabsf(tiles - ((tiles + rounder) - rounder));
    return as_saturate(0.6f + 0.5f * width - distance * as_reciprocal(tiles_per_pixel + 1e-9f)) *
           as_saturate(1.0f - 8.0f * width * tiles_per_pixel);
}

// Tiles in a pool of light, with the shadow that the paper casts down and to the right.
AS_INLINE AsVec3 as_shade_wall(const AsFrameView *view, AsWallPoint point) {
    const float per_metre = view->wall.tiles_per_metre;
    const float x = point.x * per_metre;
    const float y = point.y * per_metre;
    const float joint =
        as_max(as_wall_joint(x, point.pixel_width * per_metre, view->wall.line_width),
               as_wall_joint(y, point.pixel_height * per_metre, view->wall.line_width));
    const float falloff = as_reciprocal(1.0f + 0.016f * (x * x + (y - 1.0f) * (y - 1.0f)));

    const float inside_x = 0.5f * view->paper.width * per_metre - fabsf(x - 0.04f);
    const float inside_y = 0.5f * view->paper.height * per_metre - fabsf(y + 0.07f);
    const float shadow =
        as_smooth_step(0.5f + 3.5f * inside_x) * as_smooth_step(0.5f + 3.5f * inside_y);

    const float light =
        point.seen * falloff * falloff * (1.0f - 0.3f * joint) * (1.0f - 0.75f * shadow);
    return as_add_scaled(as_vec3(0.006f, 0.007f, 0.011f), as_vec3(0.135f, 0.14f, 0.16f), light);
}

// The share of a pixel that a strip about 0 covers. At the horizon the pixel is the wider one.
AS_INLINE float as_strip_coverage(float strip, float place, float pixel) {
    const float overlap = as_min(0.5f * (strip + pixel) - fabsf(place), strip);
    return as_saturate(overlap * as_reciprocal(pixel + 1e-12f));
}

AS_INLINE float as_paper_coverage(const AsPaperView *paper, AsWallPoint point) {
    return point.seen * as_strip_coverage(paper->width, point.x, point.pixel_width) *
           as_strip_coverage(paper->height, point.y, point.pixel_height);
}

// The first of the two by two texels round a point, and how far the point is towards the last.
typedef struct AsTexelQuad {
    int first;
    float across, down;
} AsTexelQuad;

// What to add to a quad's first texel for the next column and row. A paper may have only one.
AS_INLINE int as_quad_right(const AsPaperView *paper) {
    return paper->columns > 1 ? 1 : 0;
}

AS_INLINE int as_quad_below(const AsPaperView *paper) {
    return paper->rows > 1 ? paper->columns : 0;
}

// A point off the paper gets the nearest texels.
AS_INLINE AsTexelQuad as_texel_quad(const AsPaperView *paper, AsWallPoint point) {
    const float per_metre = as_reciprocal(paper->texel_size);
    const float short_of_last = 1.002f; // keeps the whole quad on the paper
    const float x = as_clamp((0.5f * paper->width + point.x) * per_metre - 0.5f, 0.0f,
                             (float)paper->columns - short_of_last);
    const float y = as_clamp((0.5f * paper->height - point.y) * per_metre - 0.5f, 0.0f,
                             (float)paper->rows - short_of_last);
    const AsTexelQuad quad = {(int)y * paper->columns + (int)x, x - (float)(int)x,
                              y - (float)(int)y};
    return quad;
}

AS_INLINE float as_blend_corners(float top_left, float top_right, float bottom_left,
                                 float bottom_right, float across, float down) {
    const float top = top_left + (top_right - top_left) * across;
    const float bottom = bottom_left + (bottom_right - bottom_left) * across;
    return top + (bottom - top) * down;
}

AS_INLINE AsVec3 as_blend_swatches(uint32_t left, uint32_t right, float across) {
    return as_lerp(as_swatch_unpack(left), as_swatch_unpack(right), across);
}

// The paint is not lit, so that it shows in its true colours.
AS_INLINE AsVec3 as_shade_paper(const AsPaperView *paper, AsWallPoint point) {
    const AsTexelQuad quad = as_texel_quad(paper, point);
    const uint32_t *upper = paper->swatches + quad.first;
    const uint32_t *lower = upper + as_quad_below(paper);
    const int right = as_quad_right(paper);
    return as_lerp(as_blend_swatches(upper[0], upper[right], quad.across),
                   as_blend_swatches(lower[0], lower[right], quad.across), quad.down);
}

// The share of the light that gets past a can.
AS_INLINE float as_shadow_light(const AsShadow *shadow, AsWallPoint point) {
    const float x = point.x - shadow->x;
    const float y = point.y - shadow->y;
    const float length2 = shadow->along_x * shadow->along_x + shadow->along_y * shadow->along_y;
    const float along =
        as_saturate((x * shadow->along_x + y * shadow->along_y) * as_reciprocal(length2 + 1e-12f));
    const float off_x = x - along * shadow->along_x;
    const float off_y = y - along * shadow->along_y;
    const float off = as_sqrt(off_x * off_x + off_y * off_y) * as_reciprocal(shadow->reach);
    return 1.0f - point.seen * shadow->darkness * as_smooth_step(1.4f * (1.0f - off));
}
