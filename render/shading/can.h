// Ray-casts a spray can: a stack of cone slices about the y axis, in metres. It sprays along +z.
#pragma once

#include "render/shading/mist.h"

#define AS_CAN_RADIUS 0.031f
#define AS_CAN_CAP_RADIUS 0.009f // the nozzle is at (0, 0, this)
#define AS_CAN_TOP 0.007f
#define AS_CAN_NECK (-0.012f)
#define AS_CAN_SHOULDER (-0.038f)
#define AS_CAN_BOTTOM (-0.175f)
#define AS_CAN_MISS 1e9f

typedef struct AsRay {
    AsVec3 origin, direction;
} AsRay;

// Where the ray enters the side of a slice, or AS_CAN_MISS.
AS_INLINE float as_enter_slice(AsRay ray, float top, float top_radius, float bottom,
                               float bottom_radius) {
    const AsVec3 o = ray.origin;
    const AsVec3 d = ray.direction;
    const float slope = (top_radius - bottom_radius) / (top - bottom);
    const float radius = bottom_radius + slope * (o.y - bottom);
    const float growth = slope * d.y;
    const float a = d.x * d.x + d.z * d.z - growth * growth;
    const float b = o.x * d.x + o.z * d.z - radius * growth;
    const float discriminant = b * b - a * (o.x * o.x + o.z * o.z - radius * radius);
    const float t = -(b + as_sqrt(as_max(discriminant, 0.0f))) * as_reciprocal(a);
    const float y = o.y + t * d.y;
    return as_min(as_min(top - y, y - bottom), discriminant) >= 0.0f && y <= top ? t : AS_CAN_MISS;
}

AS_INLINE float as_enter_disc(AsRay ray, float y, float radius) {
    const float t = (y - ray.origin.y) * as_reciprocal(ray.direction.y);
    const AsVec3 at = as_add_scaled(ray.origin, ray.direction, t);
    return at.x * at.x + at.z * at.z <= radius * radius ? t : AS_CAN_MISS;
}

AS_INLINE float as_enter_can(AsRay ray) {
    const float cap = AS_CAN_CAP_RADIUS;
    float t = as_enter_disc(ray, AS_CAN_TOP, cap);
    t = as_min(t, as_enter_slice(ray, AS_CAN_TOP, cap, AS_CAN_NECK, cap));
    t = as_min(t, as_enter_disc(ray, AS_CAN_NECK, 0.015f));
    t = as_min(t, as_enter_slice(ray, AS_CAN_NECK, 0.015f, -0.023f, 0.025f));
    t = as_min(t, as_enter_slice(ray, -0.023f, 0.025f, AS_CAN_SHOULDER, AS_CAN_RADIUS));
    t = as_min(t,
               as_enter_slice(ray, AS_CAN_SHOULDER, AS_CAN_RADIUS, AS_CAN_BOTTOM, AS_CAN_RADIUS));
    return as_min(t, as_enter_disc(ray, AS_CAN_BOTTOM, AS_CAN_RADIUS));
}

// The shoulder is shaded as the dome that its slices stand for.
AS_INLINE AsVec3 as_can_normal(AsVec3 at) {
    const float margin = 1e-4f;
    float rise = at.y < AS_CAN_NECK + margin ? as_max(at.y - AS_CAN_SHOULDER, 0.0f) : 0.0f;
    rise = at.y > AS_CAN_TOP - margin ? 1.0f : rise;
    rise = at.y < AS_CAN_BOTTOM + margin ? -1.0f : rise;
    return as_normalize(as_vec3(at.x, rise + 1e-9f, at.z));
}

// From the top: a white cap with its nozzle, a steel shoulder, the paint's colour with a label.
AS_INLINE AsVec3 as_can_color(AsVec3 at, AsVec3 paint, bool steel) {
    const float from_label = fabsf(at.y + 0.125f);
    const float from_nozzle2 = at.z > 0.0f ? at.x * at.x + at.y * at.y : 1.0f;
    AsVec3 color = as_choose(from_label < 0.021f, as_grey(0.85f), paint);
    color = as_choose(from_label < 0.018f, as_grey(0.02f), color);
    color = as_choose(steel, as_vec3(0.5f, 0.52f, 0.56f), color);
    color = as_choose(at.y > AS_CAN_NECK + 1e-4f, as_grey(0.9f), color);
    return as_choose(from_nozzle2 < 0.003f * 0.003f, as_scale(paint, 0.3f), color);
}

AS_INLINE AsVec3 as_shade_can(const AsCanSprite *can, AsVec3 at, AsVec3 to_eye) {
    const float body_middle = 0.5f * (AS_CAN_SHOULDER + AS_CAN_BOTTOM);
    const bool steel = fabsf(at.y - body_middle) > AS_CAN_SHOULDER - body_middle - 0.004f;
    const AsVec3 normal = as_can_normal(at);
    const float lit = as_saturate(0.25f + 0.75f * as_dot(normal, can->light));
    const float grazing = 1.0f - as_saturate(as_dot(normal, to_eye));

    // Brushed along its height, a can shows a highlight as a streak.
    const AsVec3 halfway = as_add(can->light, to_eye);
    const AsVec3 streak = as_normalize(as_vec3(halfway.x, 0.2f * halfway.y + 1e-9f, halfway.z));
    const float off_streak = as_saturate(1.0f - as_dot(normal, streak));
    const float gloss = as_reciprocal(1.0f + (steel ? 14.0f : 45.0f) * off_streak);

    const AsVec3 matt = as_scale(as_can_color(at, can->color, steel), 0.07f + 0.9f * lit * lit);
    return as_add(matt,
                  as_grey(0.55f * gloss * gloss * gloss + 0.2f * grazing * grazing * grazing));
}

// What may hide a can in one pixel.
typedef struct AsScenery {
    float wall_depth, part_depth;
    uint32_t part_samples; // a bit for each that a part covers
} AsScenery;

AS_INLINE AsVec3 as_can_sample(const AsCanSprite *can, float column, float row, int sample,
                               AsScenery scenery, AsVeil veil, AsVec3 behind) {
    column += as_sample_x(sample);
    row += as_sample_y(sample);
    const float hidden_from =
        scenery.part_samples & 1U << sample ? scenery.part_depth : scenery.wall_depth;
    const AsVec3 per_depth =
        as_vec3(as_ramp_at(can->ray_x, column, row), as_ramp_at(can->ray_y, column, row),
                as_ramp_at(can->ray_z, column, row));
    const float depth_per_length = as_rsqrt(as_dot(per_depth, per_depth));

    // Starting beside the can keeps the quadratics accurate when it is far away.
    AsRay ray;
    ray.direction = as_scale(per_depth, depth_per_length);
    const float skipped = -as_dot(can->eye, ray.direction);
    ray.origin = as_add_scaled(can->eye, ray.direction, skipped);

    const float t = as_enter_can(ray);
    const float depth = t < AS_CAN_MISS ? (skipped + t) * depth_per_length : -1.0f;
    const AsVec3 at = as_add_scaled(ray.origin, ray.direction, as_min(t, 1.0f));
    const AsVec3 color = as_veil_over(veil, as_shade_can(can, at, as_scale(ray.direction, -1.0f)));
    return as_choose(as_min(depth, hidden_from - depth) > 0.0f, color, behind);
}

AS_INLINE float as_can_opacity(const AsCanSprite *can, float column, float row) {
    const float x = column - can->peephole.column;
    const float y = row - can->peephole.row;
    const float outside = as_sqrt(x * x + y * y) - can->peephole.radius;
    return can->opacity * as_smooth_step(outside * can->peephole.per_edge_width);
}

AS_INLINE AsVec3 as_can_over(const AsCanSprite *can, float column, float row, AsScenery scenery,
                             AsVeil veil, AsVec3 behind) {
    veil.opacity *= can->behind_mist;
    AsVec3 sum = as_can_sample(can, column, row, 0, scenery, veil, behind);
    sum = as_add(sum, as_can_sample(can, column, row, 1, scenery, veil, behind));
    sum = as_add(sum, as_can_sample(can, column, row, 2, scenery, veil, behind));
    sum = as_add(sum, as_can_sample(can, column, row, 3, scenery, veil, behind));
    return as_lerp(behind, as_scale(sum, 0.25f), as_can_opacity(can, column, row));
}
