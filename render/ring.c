#include "render/ring.h"

#include "render/shading/light.h"
#include "sim/base/color.h"

static AsRect widened(AsRect rect, int margin) {
    return (AsRect){rect.left - margin, rect.top - margin, rect.right + margin,
                    rect.bottom + margin};
}

AsRingSprite as_place_ring(const AsRing *ring, const AsLens *lens) {
    if (!(ring->shown && ring->radius > 0)) {
        return (AsRingSprite){0};
    }
    const vec3s center = as_glm_from(lens->origin, ring->center);
    const vec3s normal = glms_vec3_normalize(as_glm_of_vector(ring->normal));
    const vec3s up = as_upright(normal, lens->up);
    const vec3s right = glms_vec3_cross(up, normal);
    const float radius = (float)ring->radius;
    vec3s corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = as_glm_step(as_glm_step(center, right, i & 1 ? radius : -radius), up,
                                 i & 2 ? radius : -radius);
    }

    const AsWallView plane = as_lens_plane(lens, center, right, up);
    const AsVec3 color = as_color_to_linear(ring->color);
    const bool is_dark = as_dot(color, as_vec3(0.2126f, 0.7152f, 0.0722f)) < 0.12f;
    return (AsRingSprite){
        .rect = widened(as_lens_bounds(lens, corners, 4), (int)(2 * plane.line_width) + 1),
        .plane = plane,
        .radius = radius,
        .color = color,
        .outline = as_grey(is_dark ? 0.8f : 0.0f)};
}
