// Ray-casts a spray can: a stack of cone slices about the y axis, in metres. It sprays along +z.
// The flag `ends` may be false where only the side of the body can show, which saves much work.
#pragma once

#include "render/shading/mist.h"

#define AS_CAN_RADIUS 0.031f
#define AS_CAN_CAP_RADIUS 0.009f // the nozzle is at (0, 0, this)
#define AS_CAN_TOP 0.007f
#define AS_CAN_NECK (-0.012f)
#define AS_CAN_SHOULDER (-0.038f)
#define AS_CAN_BOTTOM (-0.175f)
#define AS_CAN_BODY_MIDDLE (0.5f * (AS_CAN_SHOULDER + AS_CAN_BOTTOM))
#define AS_CAN_BODY_REACH (AS_CAN_SHOULDER - AS_CAN_BODY_MIDDLE)
#define AS_CAN_MISS 1e9f

typedef struct AsRay {
    AsVec3 origin, direction;
} AsRay;

// A metre of depth along a pixel's ray.
AS_INLINE AsVec3 as_can_direction(const AsCanSprite *can, float column, float row) {
    return as_vec3(as_ramp_at(can->ray_x, column, row), as_ramp_at(can->ray_y, column, row),
                   as_ramp_at(can->ray_z, column, row));
}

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
    const float t = -(b + as_sqrt(as_at_least(discriminant, 0.0f))) * as_reciprocal(a);
    const float y = o.y + t * d.y;
    return as_min(as_min(top - y, y - bottom), discriminant) >= 0.0f && y <= top ? t : AS_CAN_MISS;
}

AS_INLINE float as_enter_disc(AsRay ray, float y, float radius) {
    const float t = (y - ray.origin.y) * as_reciprocal(ray.direction.y);
    const AsVec3 at = as_add_scaled(ray.origin, ray.direction, t);
    return at.x * at.x + at.z * at.z <= radius * radius ? t : AS_CAN_MISS;
}

// The depth at which a ray enters the head or the foot, or about AS_CAN_MISS.
AS_INLINE float as_enter_ends(const AsCanSprite *can, float column, float row) {
    // Starting beside the can keeps the quadratics accurate when it is far away.
    const AsVec3 direction = as_can_direction(can, column, row);
    const AsRay ray = {as_add_scaled(can->eye, direction, can->depth), direction};
    const float cap = AS_CAN_CAP_RADIUS;
    float t = as_enter_disc(ray, AS_CAN_TOP, cap);
    t = as_min(t, as_enter_slice(ray, AS_CAN_TOP, cap, AS_CAN_NECK, cap));
    t = as_min(t, as_enter_disc(ray, AS_CAN_NECK, 0.015f));
    t = as_min(t, as_enter_slice(ray, AS_CAN_NECK, 0.015f, -0.023f, 0.025f));
    t = as_min(t, as_enter_slice(ray, -0.023f, 0.025f, AS_CAN_SHOULDER, AS_CAN_RADIUS));
    return can->depth + as_min(t, as_enter_disc(ray, AS_CAN_BOTTOM, AS_CAN_RADIUS));
}

// Likewise for the side of the body. The discriminant of its quadratic is the product of the
// flanks.
AS_INLINE float as_enter_body(const AsCanSprite *can, float column, float row) {
    const float left = as_ramp_at(can->flanks[0], column, row);
    const float right = as_ramp_at(can->flanks[1], column, row);
    const float depth =
        as_reciprocal(as_ramp_at(can->rim_nearness, column, row) + as_sqrt(fabsf(left * right)));
    const float y = can->eye.y + depth * as_ramp_at(can->ray_y, column, row);
    const float overlap = 1e-6f * (1.0f + fabsf(can->eye.y)); // or rounding would open cracks
    const float off_middle = fabsf(y - AS_CAN_BODY_MIDDLE);
    return as_min(left, right) > 0.0f && off_middle < AS_CAN_BODY_REACH + overlap ? depth
                                                                                  : AS_CAN_MISS;
}

// What may hide a can in one pixel.
typedef struct AsScenery {
    float wall_depth, part_depth;
    uint32_t part_samples; // a bit for each that a part covers
} AsScenery;

AS_INLINE float as_scenery_depth(AsScenery scenery, int sample) {
    return scenery.part_samples & 1U << sample ? scenery.part_depth : scenery.wall_depth;
}

// The shoulder is shaded as the dome that its slices stand for.
AS_INLINE AsVec3 as_can_normal(const AsCanSprite *can, AsVec3 at, bool ends) {
    if (!ends) {
        return as_vec3(at.x * (1.0f / AS_CAN_RADIUS), 0.0f, at.z * (1.0f / AS_CAN_RADIUS));
    }
    const float margin = 1e-4f;
    float rise = at.y < AS_CAN_NECK + margin ? as_at_least(at.y - AS_CAN_SHOULDER, 0.0f) : 0.0f;
    rise = at.y > AS_CAN_TOP - margin ? 1.0f : rise;
    rise = as_max(at.y - margin, can->eye.y) < AS_CAN_BOTTOM ? -1.0f : rise;
    return as_normalize(as_vec3(at.x, rise + 1e-9f, at.z));
}

// From the top: a white cap with its nozzle, a steel shoulder, the paint's colour with a label.
AS_INLINE AsVec3 as_can_color(AsVec3 at, AsVec3 paint, bool steel, bool ends) {
    const float from_label = fabsf(at.y + 0.125f);
    AsVec3 color = as_choose(from_label < 0.021f, as_grey(0.85f), paint);
    color = as_choose(from_label < 0.018f, as_grey(0.02f), color);
    color = as_choose(steel, as_vec3(0.5f, 0.52f, 0.56f), color);
    if (!ends) {
        return color;
    }
    const float from_nozzle2 = at.z > 0.0f ? at.x * at.x + at.y * at.y : 1.0f;
    color = as_choose(at.y > AS_CAN_NECK + 1e-4f, as_grey(0.9f), color);
    return as_choose(from_nozzle2 < 0.003f * 0.003f, as_scale(paint, 0.3f), color);
}

// Directions that change too slowly to differ between the samples of a pixel.
typedef struct AsCanGlance {
    AsVec3 to_eye;
    AsVec3 streak; // the normal at the highlight
} AsCanGlance;

AS_INLINE AsCanGlance as_can_glance(const AsCanSprite *can, float column, float row) {
    AsCanGlance glance;
    glance.to_eye = as_scale(as_normalize(as_can_direction(can, column, row)), -1.0f);
    // Brushed along its height, a can shows a highlight as a streak.
    const AsVec3 halfway = as_add(can->light, glance.to_eye);
    glance.streak = as_normalize(as_vec3(halfway.x, 0.2f * halfway.y + 1e-9f, halfway.z));
    return glance;
}

AS_INLINE AsVec3 as_shade_can(const AsCanSprite *can, AsVec3 at, AsCanGlance glance, bool ends) {
    const bool steel = fabsf(at.y - AS_CAN_BODY_MIDDLE) > AS_CAN_BODY_REACH - 0.004f;
    const AsVec3 normal = as_can_normal(can, at, ends);
    const float lit = as_saturate(0.25f + 0.75f * as_dot(normal, can->light));
    const float grazing = 1.0f - as_saturate(as_dot(normal, glance.to_eye));
    const float off_streak = as_saturate(1.0f - as_dot(normal, glance.streak));
    const float gloss = as_reciprocal(1.0f + (steel ? 14.0f : 45.0f) * off_streak);

    const AsVec3 matt =
        as_scale(as_can_color(at, can->color, steel, ends), 0.07f + 0.9f * lit * lit);
    return as_add(matt,
                  as_grey(0.55f * gloss * gloss * gloss + 0.2f * grazing * grazing * grazing));
}

// The samples of a pixel that see the can.
typedef struct AsCanSum {
    AsVec3 color;
    float samples;
} AsCanSum;

// Adds the sample whose ray, through this place on the picture, enters the can at `depth`.
AS_INLINE AsCanSum as_can_sum_add(AsCanSum sum, const AsCanSprite *can, float column, float row,
                                  float depth, float scenery_depth, AsCanGlance glance, bool ends) {
    const float seen = as_min(depth, scenery_depth - depth) > 0.0f ? 1.0f : 0.0f;
    const AsVec3 at = as_add_scaled(can->eye, as_can_direction(can, column, row), depth);
    sum.color = as_add_scaled(sum.color, as_shade_can(can, at, glance, ends), seen);
    sum.samples += seen;
    return sum;
}

AS_INLINE float as_can_opacity(const AsCanSprite *can, float column, float row) {
    const float x = column - can->peephole.column;
    const float y = row - can->peephole.row;
    const float outside = as_sqrt(x * x + y * y) - can->peephole.radius;
    return can->opacity * as_smooth_step(outside * can->peephole.per_edge_width);
}

// The can, with the mist before it, as a veil over what lies behind.
AS_INLINE AsVeil as_can_veil(const AsCanSprite *can, float column, float row, AsCanSum sum,
                             AsVeil mist) {
    mist.opacity *= can->behind_mist;
    const AsVec3 color = as_scale(sum.color, as_reciprocal(as_at_least(sum.samples, 1.0f)));
    const AsVeil veil = {as_veil_over(mist, color),
                         sum.samples * (1.0f / AS_SAMPLES) * as_can_opacity(can, column, row)};
    return veil;
}

// One whole pixel, as the GPU draws it. The CPU takes the same steps in cans_cpu.c.
AS_INLINE AsVec3 as_can_over(const AsCanSprite *can, float column, float row, AsScenery scenery,
                             AsVeil mist, AsVec3 behind) {
    const AsCanGlance glance = as_can_glance(can, column, row);
    AsCanSum sum = {as_grey(0.0f), 0.0f};
    for (int sample = 0; sample < AS_SAMPLES; sample++) {
        const float x = column + as_sample_x(sample);
        const float y = row + as_sample_y(sample);
        const float depth = as_min(as_enter_body(can, x, y), as_enter_ends(can, x, y));
        sum =
            as_can_sum_add(sum, can, x, y, depth, as_scenery_depth(scenery, sample), glance, true);
    }
    return as_veil_over(as_can_veil(can, column, row, sum, mist), behind);
}
