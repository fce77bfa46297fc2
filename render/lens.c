#include "render/lens.h"

// Wall tiles along the paper's longer side.
static const float tiles_across_paper = 8.0f;

vec3s as_upright(vec3s axis, vec3s hint) {
    const vec3s candidates[] = {hint, {{0, 0, -1}}, {{0, 1, 0}}};
    vec3s across = hint;
    for (int i = 0; i < 3; i++) {
        across = as_glm_step(candidates[i], axis, -glms_vec3_dot(candidates[i], axis));
        if (glms_vec3_norm(across) > 1e-3f) {
            break;
        }
    }
    return glms_vec3_normalize(across);
}

AsLens as_lens(const AsCamera *camera, AsVector origin, int width, int height) {
    AsLens lens = {.origin = origin,
                   .eye = as_glm_from(origin, camera->position),
                   .width = width,
                   .height = height};
    const vec3s sight = as_glm_from(camera->position, camera->target);
    lens.target_depth = glms_vec3_norm(sight);
    lens.forward = glms_vec3_normalize(sight);
    lens.up = as_upright(lens.forward, (vec3s){{0, 1, 0}});
    lens.right = glms_vec3_cross(lens.forward, lens.up);
    lens.focal_pixels = 0.5f * (float)height / tanf(0.5f * glm_rad((float)camera->fov_deg));
    return lens;
}

AsRamp as_lens_ray_along(const AsLens *lens, vec3s axis) {
    const float per_column = glms_vec3_dot(lens->right, axis) / lens->focal_pixels;
    const float per_row = -glms_vec3_dot(lens->up, axis) / lens->focal_pixels;
    const float to_centre =
        0.5f * (per_column * (float)lens->width + per_row * (float)lens->height);
    return (AsRamp){per_column, per_row, glms_vec3_dot(lens->forward, axis) - to_centre};
}

float as_lens_depth(const AsLens *lens, vec3s point) {
    return glms_vec3_dot(glms_vec3_sub(point, lens->eye), lens->forward);
}

// Over the viewer's left shoulder, it keeps things readable from every side.
vec3s as_lens_lamp(const AsLens *lens) {
    const vec3s raised = as_glm_step(glms_vec3_negate(lens->forward), lens->up, 0.6f);
    return glms_vec3_normalize(as_glm_step(raised, lens->right, -0.8f));
}

mat3s as_lens_projection(const AsLens *lens) {
    const vec3s across = glms_vec3_scale(lens->right, lens->focal_pixels);
    const vec3s down = glms_vec3_scale(lens->up, -lens->focal_pixels);
    return (mat3s){.col = {as_glm_step(across, lens->forward, 0.5f * (float)lens->width),
                           as_glm_step(down, lens->forward, 0.5f * (float)lens->height),
                           lens->forward}};
}

vec2s as_lens_pixel(const AsLens *lens, vec3s point) {
    const vec3s scaled = glms_mat3_mulv(glms_mat3_transpose(as_lens_projection(lens)),
                                        glms_vec3_sub(point, lens->eye));
    return (vec2s){{scaled.x / scaled.z, scaled.y / scaled.z}};
}

AsRect as_lens_bounds(const AsLens *lens, const vec3s *points, int count) {
    const mat3s to_pixel = glms_mat3_transpose(as_lens_projection(lens));
    vec3s low = glms_vec3_broadcast(INFINITY);
    vec3s high = glms_vec3_broadcast(-INFINITY);
    int behind = 0;
    for (int i = 0; i < count; i++) {
        const vec3s scaled = glms_mat3_mulv(to_pixel, glms_vec3_sub(points[i], lens->eye));
        behind += !(scaled.z > 0.0f);
        low = glms_vec3_minv(low, glms_vec3_divs(scaled, scaled.z));
        high = glms_vec3_maxv(high, glms_vec3_divs(scaled, scaled.z));
    }
    if (behind > 0) {
        return behind == count ? (AsRect){0} : (AsRect){0, 0, lens->width, lens->height};
    }
    const float width = (float)lens->width;
    const float height = (float)lens->height;
    return (AsRect){(int)as_clamp(low.x - 1, 0, width), (int)as_clamp(low.y - 1, 0, height),
                    (int)as_clamp(high.x + 2, 0, width), (int)as_clamp(high.y + 2, 0, height)};
}

AsWallView as_lens_plane(const AsLens *lens, vec3s center, vec3s right, vec3s up) {
    AsWallView plane = {.line_width = fmaxf((float)lens->height / AS_PLAIN_HEIGHT, 1.0f)};
    const vec3s normal = glms_vec3_cross(right, up);
    const vec3s eye = glms_vec3_sub(lens->eye, center);
    const float height = glms_vec3_dot(eye, normal);
    if (!(height > 0.0f)) {
        return plane; // it has no back, so that it never hides the scene
    }
    const vec3s approach = glms_vec3_scale(normal, -1.0f / height);
    plane.nearness = as_lens_ray_along(lens, approach);
    plane.x_over_depth =
        as_lens_ray_along(lens, as_glm_step(right, approach, glms_vec3_dot(eye, right)));
    plane.y_over_depth = as_lens_ray_along(lens, as_glm_step(up, approach, glms_vec3_dot(eye, up)));
    return plane;
}

AsWallView as_lens_wall(const AsLens *lens, const AsPaperView *paper) {
    if (!paper->enabled) {
        return (AsWallView){0};
    }
    AsWallView wall = as_lens_plane(lens, as_glm_of(paper->center), as_glm_of(paper->right),
                                    as_glm_of(paper->up));
    wall.tiles_per_metre = tiles_across_paper / fmaxf(paper->width, paper->height);
    return wall;
}

void as_lens_to_cells(const AsLens *lens, int grain, float to_cell[3][4]) {
    const mat3s to_pixel = as_lens_projection(lens);
    for (int i = 0; i < 3; i++) {
        const vec3s row = glms_vec3_divs(to_pixel.col[i], i < 2 ? (float)grain : 1.0f);
        memcpy(to_cell[i], row.raw, sizeof row.raw);
        to_cell[i][3] = -glms_vec3_dot(row, lens->eye);
    }
}
