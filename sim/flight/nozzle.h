// How a parcel leaves the nozzle: its size and its direction (docs/model.md).
// Diameters are in micrometres.
#pragma once

#include "sim/air/jet.h"
#include "sim/base/random.h"

#define AS_SIZE_CLASSES 16384 // 0.035 % apart, so that a parcel's fits 14 bits

// What each of a parcel's random draws decides.
enum {
    AS_DRAW_SIZE,
    AS_DRAW_TILT,
    AS_DRAW_TURN,
    AS_DRAW_GUSTS
};

typedef struct AsNozzle {
    AsJet jet;
    float origin_distance; // of the jet's origin behind the nozzle
    float speed;
    float cone_versine;                // 1 - cos(half angle)
    float fan_reach;                   // what a fan adds to the cone's chord; 0 is a round spray
    float fan_taper, fan_split;        // both 0 for a plain ellipse; see as_place_in_shaped_fan
    float smallest, octaves_per_class; // the diameter of size class 0, and 0 for one size
    float median_class, class_spread;
    uint32_t first_knot, knots; // of its measured distribution, if it has one
    float core_share;           // dry diameter / wet diameter
    float solvent_density;
    float core_density; // what the solids add to a dry droplet's density
    float evaporation;  // um2/s
} AsNozzle;

// A point of a measured distribution.
typedef struct AsSizeKnot {
    float volume_below, size_class;
} AsSizeKnot;

AS_INLINE uint32_t as_nearest_size_class(float size_class) {
    return (uint32_t)(int32_t)as_clamp(size_class + 0.5f, 0.0f, AS_SIZE_CLASSES - 1);
}

// Rosin-Rammler, by volume.
AS_INLINE uint32_t as_birth_size_class(const AsNozzle *nozzle, uint32_t stream) {
    const float halvings = as_max(-as_log2(as_random_unit(stream, AS_DRAW_SIZE)), 1e-9f);
    return as_nearest_size_class(nozzle->median_class + nozzle->class_spread * as_log2(halvings));
}

// Turns the cumulative curve round. It runs from 0 to 1, which the random number never reaches.
AS_INLINE uint32_t as_measured_size_class(const AsNozzle *nozzle, const AsSizeKnot *all_knots,
                                          uint32_t stream) {
    const float share = as_random_unit(stream, AS_DRAW_SIZE);
    const AsSizeKnot *below = all_knots + nozzle->first_knot;
    for (uint32_t gaps = nozzle->knots - 1; gaps > 1; gaps -= gaps / 2) {
        below += below[gaps / 2].volume_below <= share ? gaps / 2 : 0;
    }
    const float along =
        (share - below[0].volume_below) / (below[1].volume_below - below[0].volume_below);
    return as_nearest_size_class(below[0].size_class +
                                 along * (below[1].size_class - below[0].size_class));
}

// Uniform over the cone's solid angle.
AS_INLINE AsVec3 as_birth_velocity(const AsNozzle *nozzle, AsVec3 axis, uint32_t stream) {
    const float versine = nozzle->cone_versine * as_random_unit(stream, AS_DRAW_TILT);
    const float sine = as_sqrt(versine * (2.0f - versine));
    const float turn = as_random_unit(stream, AS_DRAW_TURN);
    const AsVec3 across = as_square_to(axis);
    AsVec3 direction = as_scale(axis, 1.0f - versine);
    direction = as_add_scaled(direction, across, sine * as_cos_turns(turn));
    direction = as_add_scaled(direction, as_cross(axis, across), sine * as_sin_turns(turn));
    return as_scale(direction, nozzle->speed);
}

// Lambert's equal-area map: the direction whose chord from `axis` has these two parts.
AS_INLINE AsVec3 as_direction_at_chord(AsVec3 axis, AsVec3 wide, float along, float across) {
    const float chord2 = along * along + across * across;
    const float stretch = as_sqrt(as_max(1.0f - 0.25f * chord2, 0.0f));
    const AsVec3 tilted =
        as_add_scaled(as_scale(axis, 1.0f - 0.5f * chord2), wide, stretch * along);
    return as_add_scaled(tilted, as_cross(axis, wide), stretch * across);
}

typedef struct AsFanRay {
    AsVec3 direction, jet_axis;
} AsFanRay;

AS_INLINE bool as_fan_is_shaped(const AsNozzle *nozzle) {
    return nozzle->fan_taper != 0.0f || nozzle->fan_split > 0.0f;
}

// From -1 to 1 along the fan. Points on a disc with the density (1 - r^2)^(beta - 3/2) have the
// density (1 - x^2)^(beta - 1) along any diameter. Each parcel is in one of two such lobes.
AS_INLINE float as_place_in_shaped_fan(const AsNozzle *nozzle, uint32_t stream) {
    const float beyond = 1.0f - as_random_unit(stream, AS_DRAW_TILT);
    const float radius = as_sqrt(as_max(1.0f - as_pow(beyond, 1.0f + nozzle->fan_taper), 0.0f));
    const float in_lobe = radius * as_cos_turns(as_random_unit(stream, AS_DRAW_TURN));
    const uint32_t sign = as_random_bits(stream, AS_DRAW_TURN) << 31; // the turn has no use for it
    return as_float_of(as_bits_of(nozzle->fan_split) | sign) + (1.0f - nozzle->fan_split) * in_lobe;
}

// Within an elliptical cone whose long axis lies along `wide`, and uniform unless it is shaped. A
// fan's air is a row of round jets, and a parcel lies in its own jet as it would in a round spray.
AS_INLINE AsFanRay as_fan_ray(const AsNozzle *nozzle, bool is_shaped, AsVec3 axis, AsVec3 wide,
                              uint32_t stream) {
    const float radius = as_sqrt(as_random_unit(stream, AS_DRAW_TILT));
    const float turn = as_random_unit(stream, AS_DRAW_TURN);
    const float along =
        is_shaped ? as_place_in_shaped_fan(nozzle, stream) : radius * as_cos_turns(turn);
    const float chord = as_sqrt(2.0f * nozzle->cone_versine);
    const AsFanRay ray = {as_direction_at_chord(axis, wide, along * (chord + nozzle->fan_reach),
                                                radius * as_sin_turns(turn) * chord),
                          as_direction_at_chord(axis, wide, along * nozzle->fan_reach, 0.0f)};
    return ray;
}
