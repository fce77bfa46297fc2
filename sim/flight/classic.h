// The teaching model: points under gravity and quadratic drag on each axis (docs/model.md).
// Positions have the world's axes, and count from near the paper (sim/def/model_basis.h).
#pragma once

#include "sim/base/random.h"

typedef struct AsPoint {
    AsVec3 position, velocity;
} AsPoint;

typedef struct AsAxisMotion {
    float distance, velocity;
} AsAxisMotion;

// Half of gravity's kick, the exact solution for drag alone, then the other half.
AS_INLINE AsAxisMotion as_classic_axis(float velocity, float gravity, float drag, float h) {
    const float kick = 0.5f * gravity * h;
    const float start = velocity + kick;
    const float braking = drag * h * fabsf(start);
    // ln(1 + braking) / braking, as a fraction; near 0 the logarithm would cancel.
    const bool gentle = braking < 0.1f;
    const float logarithm = AS_LN_2 * as_log2(1.0f + braking);
    const float numerator = gentle ? 6.0f + braking : logarithm;
    const float denominator = gentle ? 6.0f + 4.0f * braking : braking;
    const AsAxisMotion motion = {start * h * numerator * as_reciprocal(denominator),
                                 start * as_reciprocal(1.0f + braking) + kick};
    return motion;
}

// Moves one particle on by h seconds. Every kernel and loop calls this; to add a force, add its
// acceleration to `gravity` here.
AS_INLINE AsPoint as_classic_step(AsPoint point, AsVec3 gravity, float drag, float h) {
    const AsAxisMotion x = as_classic_axis(point.velocity.x, gravity.x, drag, h);
    const AsAxisMotion y = as_classic_axis(point.velocity.y, gravity.y, drag, h);
    const AsAxisMotion z = as_classic_axis(point.velocity.z, gravity.z, drag, h);
    const AsPoint moved = {as_add(point.position, as_vec3(x.distance, y.distance, z.distance)),
                           as_vec3(x.velocity, y.velocity, z.velocity)};
    return moved;
}

// Particle i of a shell of m, on the unit sphere; `share` is i / m.
AS_INLINE AsVec3 as_shell_offset(float share) {
    const float ring = as_sin_turns(0.5f * share);
    return as_vec3(as_cos_turns(share) * ring, as_sin_turns(share) * ring,
                   as_cos_turns(0.5f * share));
}

// Uniform inside the unit ball.
AS_INLINE AsVec3 as_ball_offset(uint32_t stream) {
    const float radius = as_pow(as_random_unit(stream, 0), 1.0f / 3);
    const float z = 2.0f * as_random_unit(stream, 1) - 1.0f;
    const float turn = as_random_unit(stream, 2);
    const float ring = as_sqrt(1.0f - z * z);
    return as_scale(as_vec3(ring * as_cos_turns(turn), ring * as_sin_turns(turn), z), radius);
}
