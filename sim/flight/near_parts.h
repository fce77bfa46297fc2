// A sub-step where the nearest surface may face any way (docs/model.md). It is that of spray.h
// with the wall's height and normal replaced by a gap.
#pragma once

#include "sim/flight/spray.h"
#include "sim/geometry/view.h"

// A part may curve away, or end, so moving along it counts as approaching it too.
AS_INLINE float as_closing_speed(AsVec3 velocity, AsGap gap) {
    return as_max(fabsf(as_dot(velocity, gap.normal)), 0.7f * as_length(velocity));
}

AS_INLINE float as_sub_step_length_near(const AsNozzle *nozzle, const AsParcel *parcel, AsGap gap,
                                        float longest) {
    const float closing = as_closing_speed(parcel->velocity, gap);
    return as_sub_step_length_over(nozzle, parcel, gap.height, as_feature_size(gap), closing,
                                   longest);
}

AS_INLINE AsVec3 as_middle_near(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                const AsParcel *parcel, AsGap gap, float h) {
    const AsVec3 half = as_scale(parcel->velocity, 0.5f * h);
    const float straight = gap.height + as_dot(half, gap.normal);
    const float lift =
        as_midway_height(atmosphere, nozzle, parcel, gap.height, straight, h) - straight;
    return as_add_scaled(as_add(parcel->position, half), gap.normal, lift);
}

// The mean air at a step's middle, where the gap is `gap`.
AS_INLINE AsAir as_air_near(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                            const AsParcel *parcel, AsVec3 middle, AsGap gap, AsCorrection solved,
                            float h) {
    const AsVec3 from_origin =
        as_sub(middle, as_add_scaled(parcel->origin, atmosphere->drift, 0.5f * h));
    return as_air_near_surface(as_place_in_jet(nozzle->jet, parcel->axis, from_origin), gap,
                               solved);
}

// Air hardly approaches a surface within its viscous sublayer. That is five viscous lengths thick,
// at a friction velocity of a twentieth of the air's speed.
AS_INLINE float as_sublayer(const AsAtmosphere *atmosphere, AsAir air) {
    const float speed = as_max(air.speed_scale + as_length(air.velocity), 0.2f);
    return 100.0f * 1e-6f * as_reciprocal(atmosphere->reynolds * speed);
}

// Air never crosses a surface, but held at one speed for a whole step it could carry fine mist
// there. Heavier droplets get there by their inertia, and are left alone.
AS_INLINE float as_fastest_approach(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                    const AsParcel *parcel, AsAir air, float height, float h) {
    const float per_step = as_reciprocal(h + 1e-9f);
    const float inertia = as_lag_of(atmosphere, nozzle, parcel) * per_step;
    return 0.5f * per_step *
           as_max(height * (1.0f + inertia * inertia) - as_sublayer(atmosphere, air), 0.0f);
}

AS_INLINE AsVec3 as_gusty_air_near(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                   AsParcel *parcel, AsAir air, AsGap gap, float h) {
    const float strength = as_move_gust(atmosphere, nozzle, parcel, air, h);
    const float gust_rise = strength * as_dot(parcel->gust, gap.normal);
    const float mean_rise = as_dot(air.velocity, gap.normal);
    const float rise = as_max(mean_rise + air.wall_factor * gust_rise,
                              -as_fastest_approach(atmosphere, nozzle, parcel, air, gap.height, h));
    return as_add_scaled(as_add_scaled(air.velocity, parcel->gust, strength), gap.normal,
                         rise - mean_rise - gust_rise);
}

// The part of a step's mean velocity that the parcel has from the air, and not from its inertia.
typedef struct AsDrift {
    AsVec3 velocity;
    float rise; // its part along the normal that the air was worked out with
} AsDrift;

AS_INLINE AsDrift as_drift_of(AsVec3 air_velocity, AsVec3 normal, float drag_rate, float h) {
    const float relaxations = h * drag_rate + 1e-20f;
    const float share = 1.0f - as_one_minus_exp(relaxations) * as_reciprocal(relaxations);
    const AsDrift drift = {as_scale(air_velocity, share), share * as_dot(air_velocity, normal)};
    return drift;
}

// A step is straight and the surface is not, so the air can seem to blow into a triangle that it
// really flows along. Left in, that would make the finest mist stick to curves and rims.
AS_INLINE float as_false_approach(AsDrift drift, AsVec3 true_normal) {
    return drift.rise - as_dot(drift.velocity, true_normal);
}
