// The wet paint on one texel: how it lands, thickens and sets (docs/model.md#the-wet-film).
//
// Every field is an amount, so mixing paint is adding and moving it is taking a share. Drying has a
// closed form, so a wait of any length is one step.
#pragma once

#include "sim/film/mixture.h"

// Viscosity rises as exp(16 x), when the solids' share of the volume rises by x. Chosen by eye.
#define AS_THICKENING (16 * AS_LOG2_E)

typedef struct AsWet {
    float solids, solvent; // um; solids that have set are not in it
    float drying_s;        // until all of it has set
    // Means, times the solids:
    float stiffness; // log2 of the viscosity, less AS_THICKENING times the solids' share
    float mass;      // the density as it landed
    float travel;    // how far it has come downhill, m
    AsMixture mixture;
} AsWet;

#define AS_WET_FIELDS 11
// clang-format off
#define AS_FOR_WET_FIELDS(DO)                                                                      \
    DO(0, solids) DO(1, solvent) DO(2, drying_s) DO(3, stiffness) DO(4, mass) DO(5, travel)        \
    DO(6, mixture.coats) DO(7, mixture.strength)                                                   \
    DO(8, mixture.weighted.x) DO(9, mixture.weighted.y) DO(10, mixture.weighted.z)
// clang-format on

#define AS_MOST_PATIENCE 30 // frames

// What one load of paint does to the film.
typedef struct AsPigment {
    uint64_t id;       // a hash of the rest
    double film_um;    // that one hit adds to a texel; 0 in the classic model
    AsMixture mixture; // likewise
    float drying_s;    // likewise
    float swell;       // a droplet's volume at the nozzle, over that of its solids
    float log2_viscosity, solids_density, solvent_density;
    uint32_t patience; // the frames for which its hits may wait on a span; see coat.h

    // For one frame, and not in the id.
    uint32_t undone;                   // its hits are logged for a redo, but not laid
    uint32_t first_of_can, end_of_can; // the paints of its can that fly in its group
} AsPigment;

AS_INLINE AsWet as_no_wet(void) {
    AsWet wet;
#define AS_CLEAR(index, field) wet.field = 0.0f;
    AS_FOR_WET_FIELDS(AS_CLEAR)
#undef AS_CLEAR
    return wet;
}

AS_INLINE AsWet as_wet_share(AsWet wet, float share) {
#define AS_SCALE(index, field) wet.field *= share;
    AS_FOR_WET_FIELDS(AS_SCALE)
#undef AS_SCALE
    return wet;
}

AS_INLINE AsWet as_wet_with(AsWet wet, AsWet more, float times) {
#define AS_ADD(index, field) wet.field += more.field * times;
    AS_FOR_WET_FIELDS(AS_ADD)
#undef AS_ADD
    return wet;
}

AS_INLINE float as_depth_um(AsWet wet) {
    return wet.solids + wet.solvent;
}

// `solvent` is the volume that it brings for each volume of solids. Paint that dries in no time
// brings only its colour.
AS_INLINE AsWet as_wet_of_hit(const AsPigment *paint, float solvent) {
    const float solids = paint->drying_s > 0.0f ? (float)paint->film_um : 0.0f;
    const float share = 1.0f / (1.0f + solvent);
    const AsWet wet = {solids,
                       solids * solvent,
                       paint->drying_s,
                       solids * (paint->log2_viscosity - AS_THICKENING * share),
                       solids * share * (paint->solids_density + solvent * paint->solvent_density),
                       0.0f,
                       paint->mixture};
    return wet;
}

// Solids set at a steady rate, from the bottom up.
AS_INLINE float as_share_unset(AsWet wet, float seconds) {
    const float left_s = wet.drying_s - seconds;
    return left_s > 1e-4f * wet.drying_s ? left_s / as_max(wet.drying_s, 1e-30f) : 0.0f;
}

// Solvent leaves fast at first, and ever more slowly as the film sets.
AS_INLINE AsWet as_dried(AsWet wet, float unset) {
    wet = as_wet_share(wet, unset);
    wet.solvent *= unset * unset * unset;
    // A trace that is thinned out again and again would end as a slow subnormal number.
    wet.travel = fabsf(wet.travel) > 1e-12f ? wet.travel : 0.0f;
    return wet;
}

AS_INLINE float as_density(AsWet wet) {
    return wet.mass / as_max(wet.solids, 1e-20f);
}

// One over the viscosity in Pa s.
AS_INLINE float as_fluidity(AsWet wet) {
    return as_exp2(-wet.stiffness / as_max(wet.solids, 1e-20f) -
                   AS_THICKENING * wet.solids / as_max(as_depth_um(wet), 1e-20f));
}

// The surface of a film with a yield stress slides at rho g (h - holding)^2 / (2 mu). This is that
// speed over g, once the share `set` of the solids has set.
AS_INLINE float as_sliding(AsWet wet, float set) {
    const AsWet later = as_dried(wet, 1.0f - set);
    const float excess = 1e-6f * as_max(as_depth_um(later) - AS_HOLDING_UM, 0.0f);
    return 0.5f * as_density(wet) * excess * excess * as_fluidity(later);
}

// Newton's step towards the share that has set when the film is thin enough to hold.
AS_INLINE float as_nearer_holding(AsWet wet, float set) {
    const float unset = 1.0f - set;
    const float slope = wet.solids + 4.0f * wet.solvent * unset * unset * unset + 1e-20f;
    return set + as_max(as_depth_um(as_dried(wet, unset)) - AS_HOLDING_UM, 0.0f) / slope;
}

// How far the surface slides in that time, over g, by Gauss's rule with four points.
AS_INLINE float as_sag(AsWet wet, float seconds) {
    const float holds = as_nearer_holding(wet, as_nearer_holding(wet, 0.0f));
    const float set = as_min(seconds / as_max(wet.drying_s, 1e-30f), holds);
    const float outer = as_sliding(wet, 0.0694318f * set) + as_sliding(wet, 0.9305682f * set);
    const float inner = as_sliding(wet, 0.3300095f * set) + as_sliding(wet, 0.6699905f * set);
    return set * wet.drying_s * (0.1739274f * outer + 0.3260726f * inner);
}
