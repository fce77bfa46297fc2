// The film's thickness as a colour: night blue through purple, red and orange to pale yellow.
#pragma once

#include "render/shading/wall.h"

// Polynomials for the square root of the light need no table, so a loop over pixels stays a vector
// loop. They are fitted so that the perceived lightness grows evenly.
AS_INLINE AsVec3 as_heat_light(float share) {
    const float s = as_saturate(share);
    const float r =
        as_saturate(0.082f + s * (-0.306f + s * (8.181f + s * (-11.819f + s * 4.844f))));
    const float g = as_saturate(0.070f + s * (0.818f + s * (-4.431f + s * (8.997f + s * -4.491f))));
    const float b = as_saturate(0.136f + s * (2.351f + s * (-4.473f + s * (-0.345f + s * 3.087f))));
    return as_vec3(r * r, g * g, b * b);
}

AS_INLINE float as_film_at(const AsPaperView *paper, AsTexelQuad quad) {
    const double *upper = paper->film_um + quad.first;
    const double *lower = upper + as_quad_below(paper);
    const int right = as_quad_right(paper);
    return as_blend_corners((float)upper[0], (float)upper[right], (float)lower[0],
                            (float)lower[right], quad.across, quad.down);
}

AS_INLINE AsVec3 as_shade_film(const AsFrameView *view, AsWallPoint point) {
    return as_heat_light(as_film_at(&view->paper, as_texel_quad(&view->paper, point)) *
                         view->heat_per_um);
}
