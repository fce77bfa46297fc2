// A camera made ready for one picture size: pixels to rays, and points to pixels. Its points are
// floats, so they count from the scene's own origin (as_sim_origin), and not from the world's.
#pragma once

#include "render/types.h"
#include "render/view.h"
#include "sim/base/vector.h"

#include <cglm/struct.h>

// Lines and grains are one pixel wide in a picture this high, and grow with a higher one.
#define AS_PLAIN_HEIGHT 720

typedef struct AsLens {
    AsVector origin; // in the world
    vec3s eye;
    vec3s right, up, forward;
    float focal_pixels;
    float target_depth;
    int width, height;
} AsLens;

AsLens as_lens(const AsCamera *camera, AsVector origin, int width, int height);

// The part of each pixel's ray, for a metre of depth, that lies along `axis`.
AsRamp as_lens_ray_along(const AsLens *lens, vec3s axis);

float as_lens_depth(const AsLens *lens, vec3s point);

vec3s as_lens_lamp(const AsLens *lens); // the way to the light

// Columns: what an offset from the eye is multiplied by for column * depth, row * depth and depth.
mat3s as_lens_projection(const AsLens *lens);

// The column and row of a point in front of the camera.
vec2s as_lens_pixel(const AsLens *lens, vec3s point);

// The pixels that the convex hull of the points may cover.
AsRect as_lens_bounds(const AsLens *lens, const vec3s *points, int count);

// Places on the plane through `center`, along the unit vectors. Only its front is seen.
AsWallView as_lens_plane(const AsLens *lens, vec3s center, vec3s right, vec3s up);
AsWallView as_lens_wall(const AsLens *lens, const AsPaperView *paper);

// Fills in AsMistView's to_pixel for cells of `grain` pixels.
void as_lens_to_cells(const AsLens *lens, int grain, float to_cell[3][4]);

// The unit vector at a right angle to the unit `axis` that is nearest to `hint`.
vec3s as_upright(vec3s axis, vec3s hint);

static inline vec3s as_glm_of_vector(AsVector v) {
    return (vec3s){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline AsVector as_vector_of_glm(vec3s v) {
    return (AsVector){v.x, v.y, v.z};
}

static inline vec3s as_glm_from(AsVector origin, AsVector world) {
    return as_glm_of_vector(as_vector_sub(world, origin));
}

static inline AsVector as_world_of(AsVector origin, vec3s point) {
    return as_vector_mix(origin, 1, as_vector_of_glm(point), 1);
}

// The paper's axes, at `origin`.
static inline AsBasis as_paper_axes_at(const AsPaperView *paper, AsVector origin) {
    return (AsBasis){origin, as_widen(paper->right), as_widen(paper->up), as_widen(paper->normal)};
}

static inline vec3s as_glm_of(AsVec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline vec3s as_glm_step(vec3s from, vec3s direction, float distance) {
    return glms_vec3_add(from, glms_vec3_scale(direction, distance));
}
