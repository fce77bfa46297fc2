// A parcel of spray paint: one sub-step of its flight (docs/model.md).
// Positions are in the model's frame. Diameters are in micrometres.
#pragma once

#include "sim/air/air.h"
#include "sim/flight/nozzle.h"

#define AS_SLIP_LENGTH_UM (2.51f * 0.0662f)
#define AS_MAX_SUB_STEPS 4096
#define AS_SHORTEST_SUB_STEP (1.0f / 60 / (AS_MAX_SUB_STEPS - 8))

typedef struct AsParcel {
    AsVec3 position, velocity;
    AsVec3 gust; // unit variance
    float diameter2;
    float time_left; // in this flight; negative once it has landed with that much to spare
    uint32_t noise;

    AsVec3 origin, axis; // of its can's jet at its birth; the origin drifts with the wind
    float core2;         // its squared diameter when dry
    float core_mass;     // core_density * dry diameter^3
} AsParcel;

// Sets the size that a parcel was born with, and the core that it dries to.
AS_INLINE void as_set_birth_size(const AsNozzle *nozzle, uint32_t size_class, AsParcel *parcel) {
    const float diameter =
        nozzle->smallest * as_exp2(nozzle->octaves_per_class * (float)(int32_t)size_class);
    const float core = diameter * nozzle->core_share;
    parcel->diameter2 = diameter * diameter;
    parcel->core2 = core * core;
    parcel->core_mass = nozzle->core_density * parcel->core2 * core;
}

// Short enough that the air changes little along it. The free jet changes on the scale of the
// distance from its origin. Across the wall's thin layer it changes fast, but along it slowly. A
// parcel that has nearly stopped there is still turned at the rate that the jet arrives. The
// three factors are ours: docs/model.md compares the result with much shorter steps.
AS_INLINE float as_sub_step_length_over(const AsNozzle *nozzle, const AsParcel *parcel,
                                        float height, float feature_size, float closing_speed,
                                        float longest) {
    const AsVec3 from_origin = as_sub(parcel->position, parcel->origin);
    const float distance = as_max(as_length(from_origin), nozzle->jet.nearest);
    const float in_jet =
        0.35f * distance * as_rsqrt(as_dot(parcel->velocity, parcel->velocity) + 1e-20f);

    // The jet's speed is strength * sharpness / q.
    const float q = (1.0f + AS_JET_SHARPNESS) * distance - as_dot(from_origin, parcel->axis);
    const float approach =
        as_max(closing_speed * q, nozzle->jet.strength * AS_JET_SHARPNESS + 1e-20f);
    const float depth =
        0.7f * height + as_min(0.3f * AS_WALL_LAYER * distance, 0.15f * feature_size);
    const float at_wall = depth * q * as_reciprocal(approach);
    return as_min(as_clamp(as_min(in_jet, at_wall), AS_SHORTEST_SUB_STEP, longest),
                  parcel->time_left);
}

AS_INLINE float as_sub_step_length(const AsNozzle *nozzle, const AsParcel *parcel, float longest) {
    return as_sub_step_length_over(nozzle, parcel, parcel->position.z, INFINITY,
                                   fabsf(parcel->velocity.z), longest);
}

// In a step much longer than this, a parcel goes where the air goes: a dozen relaxation times.
AS_INLINE float as_lag_of(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                          const AsParcel *parcel) {
    return 12.0f * atmosphere->stokes_time * nozzle->solvent_density * parcel->diameter2;
}

// Near a surface the air slows, and so does a parcel that follows it within a step of this length.
// Its middle is then higher than a straight line has it. A step that reaches the surface ends
// there, so its middle is no more than half way down.
AS_INLINE float as_midway_height(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                 const AsParcel *parcel, float start, float straight, float h) {
    const float lag = as_lag_of(atmosphere, nozzle, parcel);
    const float descent = start - straight;
    const float inertia = start * (h * h + lag * lag);
    const float kept = inertia * as_reciprocal(inertia + as_max(h * h * descent, 1e-30f));
    return as_max(start - kept * descent, 0.5f * start);
}

// The mean air, wind included, at the middle of a sub-step. Taken at its start, it would carry
// too much paint to the wall.
AS_INLINE AsAir as_air_ahead(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                             const AsParcel *parcel, float h) {
    const AsVec3 middle = as_add_scaled(parcel->position, parcel->velocity, 0.5f * h);
    const float height =
        as_midway_height(atmosphere, nozzle, parcel, parcel->position.z, middle.z, h);
    const AsVec3 from_origin = as_vec3(
        middle.x - parcel->origin.x - atmosphere->wind.x * (0.5f * h),
        middle.y - parcel->origin.y - atmosphere->wind.y * (0.5f * h), height - parcel->origin.z);
    return as_air_over_wall(atmosphere, as_place_in_jet(nozzle->jet, parcel->axis, from_origin),
                            height);
}

// Moves the parcel's gust on, and returns the speed that scales it.
AS_INLINE float as_move_gust(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                             AsParcel *parcel, AsAir air, float h) {
    const float slip = as_length(as_sub(air.velocity, parcel->velocity));
    const float decay = nozzle->jet.strength * (1 / (0.85f * AS_JET_SPREAD)) * air.inverse_distance;
    const float crossing = slip * (1 / (0.75f * AS_JET_SPREAD));
    const float eddies = as_max(h * air.inverse_distance * (decay + crossing), 1e-4f);
    const float kept = as_exp(-eddies);
    const float renewed2 = 1.0f - kept * kept;
    parcel->noise += AS_RANDOM_STRIDE;
    parcel->gust = as_add(as_scale(parcel->gust, kept),
                          as_random_gust(as_mix(parcel->noise), as_sqrt(renewed2)));

    // A step that spans many eddies feels only their average.
    const float averaged = (1.0f - kept) * as_rsqrt(0.5f * eddies * renewed2);
    return atmosphere->turbulence * air.speed_scale * averaged;
}

// The air's velocity with the parcel's next gust.
AS_INLINE AsVec3 as_gusty_air(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                              AsParcel *parcel, AsAir air, float h) {
    const float strength = as_move_gust(atmosphere, nozzle, parcel, air, h);
    const AsVec3 gust = as_vec3(parcel->gust.x, parcel->gust.y, air.wall_factor * parcel->gust.z);
    return as_add_scaled(air.velocity, gust, strength);
}

// Schiller-Naumann: drag over Stokes drag.
AS_INLINE float as_drag_factor(float reynolds) {
    return 1.0f + 0.15f * as_pow(reynolds, 0.687f);
}

typedef struct AsDrag {
    float rate; // 1 / the relaxation time
    float reynolds;
} AsDrag;

// In creeping flow, with the Reynolds number half way through the sub-step. That is an estimate,
// for which a rough power will do.
AS_INLINE AsDrag as_stokes_drag(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                const AsParcel *parcel, AsVec3 air_velocity, float h) {
    const float diameter = as_sqrt(parcel->diameter2);
    const float mass = nozzle->solvent_density * parcel->diameter2 * diameter + parcel->core_mass;
    const float stokes_rate = parcel->diameter2 * as_reciprocal(atmosphere->stokes_time * mass *
                                                                (diameter + AS_SLIP_LENGTH_UM));
    const float per_speed = atmosphere->reynolds * diameter;
    const AsVec3 slip = as_sub(parcel->velocity, air_velocity);
    const float factor =
        1.0f + 0.15f * as_rough_pow(per_speed * per_speed * as_dot(slip, slip), 0.687f / 2);
    // Without gravity's share, the slip of a steady fall would seem to die away.
    const float undragged = as_length(as_add_scaled(slip, atmosphere->gravity, 0.5f * h));
    const AsDrag drag = {stokes_rate, per_speed * undragged *
                                          as_reciprocal(1.0f + 0.5f * h * stokes_rate * factor)};
    return drag;
}

// The drag half way through a sub-step.
AS_INLINE AsDrag as_drag_ahead(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                               const AsParcel *parcel, AsVec3 air_velocity, float h) {
    AsDrag drag = as_stokes_drag(atmosphere, nozzle, parcel, air_velocity, h);
    drag.rate *= as_drag_factor(drag.reynolds);
    return drag;
}

// Exact for a constant drag rate, so that the finest droplets are stable at any step.
AS_INLINE void as_advance(const AsAtmosphere *atmosphere, const AsNozzle *nozzle, AsParcel *parcel,
                          AsVec3 air_velocity, AsDrag drag, float h, float over_wall) {
    const float relaxation_time = as_reciprocal(drag.rate);
    const float relaxed = as_one_minus_exp(h * drag.rate);
    const AsVec3 settled = as_add_scaled(air_velocity, atmosphere->gravity, relaxation_time);
    const AsVec3 excess = as_sub(parcel->velocity, settled);
    const AsVec3 path = as_add_scaled(as_scale(settled, h), excess, relaxation_time * relaxed);
    parcel->velocity = as_add_scaled(parcel->velocity, excess, -relaxed);

    const float shrinkage = nozzle->evaporation * (1.0f + 0.36f * as_sqrt(drag.reynolds)) * h;
    const float clearance = over_wall - 0.5e-6f * as_sqrt(parcel->diameter2);
    const bool clear = clearance + path.z > 0.0f; // false for NaN, which so leaves the air
    const float flown = clear ? 1.0f : as_clamp(-clearance * as_reciprocal(path.z), 0.0f, 1.0f);
    const float time_left = parcel->time_left - flown * h;
    parcel->position = as_add_scaled(parcel->position, path, flown);
    parcel->diameter2 = as_max(parcel->diameter2 - flown * shrinkage, parcel->core2);
    parcel->time_left = clear ? time_left : -time_left - 1e-20f;
    parcel->origin = as_add_scaled(parcel->origin, atmosphere->drift, h);
}

AS_INLINE void as_sub_step_by(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                              AsParcel *parcel, float h) {
    const AsAir air = as_air_ahead(atmosphere, nozzle, parcel, h);
    const AsVec3 air_velocity = as_gusty_air(atmosphere, nozzle, parcel, air, h);
    const AsDrag drag = as_drag_ahead(atmosphere, nozzle, parcel, air_velocity, h);
    as_advance(atmosphere, nozzle, parcel, air_velocity, drag, h, parcel->position.z);
}

AS_INLINE void as_sub_step(const AsAtmosphere *atmosphere, const AsNozzle *nozzle, AsParcel *parcel,
                           float longest) {
    as_sub_step_by(atmosphere, nozzle, parcel, as_sub_step_length(nozzle, parcel, longest));
}
