// A coat of mixed paints, and the colour that it shows over what lies under it (docs/model.md).
#pragma once

#include "sim/film/optics.h"

// Every field adds up when paints are mixed, so their order plays no part.
typedef struct AsMixture {
    AsVec3 weight;   // spray: S times the film. Classic: -log2 of the share that shows through
    AsVec3 weighted; // spray: K times the film. Classic: the weight times the sRGB value
    float white;     // the part of each channel's weight that comes from white and grey paints
} AsMixture;

typedef enum AsOptics {
    AS_OPTICS_CLASSIC,
    AS_OPTICS_PLAIN, // for a mixture without white
    AS_OPTICS_TINTED
} AsOptics;

AS_INLINE float as_least_of(AsVec3 v) {
    return as_min(as_min(v.x, v.y), v.z);
}

AS_INLINE float as_most_of(AsVec3 v) {
    return as_max(as_max(v.x, v.y), v.z);
}

AS_INLINE AsVec3 as_less_by(AsVec3 v, float each) {
    return as_vec3(v.x - each, v.y - each, v.z - each);
}

AS_INLINE float as_channel_with(AsOptics optics, float weight, float weighted, float under) {
    const float mean = weighted / as_max(weight, 1e-30f);
    return optics == AS_OPTICS_CLASSIC
               ? as_blend(under, mean, as_exp2(-weight))
               : as_kubelka_munk(under, as_min(as_opaque_reflectance(mean), 0.9995f), weight);
}

AS_INLINE AsVec3 as_channels_with(AsOptics optics, AsVec3 weight, AsVec3 weighted, AsVec3 under) {
    return as_vec3(as_channel_with(optics, weight.x, weighted.x, under.x),
                   as_channel_with(optics, weight.y, weighted.y, under.y),
                   as_channel_with(optics, weight.z, weighted.z, under.z));
}

// A channel is a wide band, and a colour's middle channel is bright in one part of it and dark in
// the rest. White lifts the dark part, which one number for the band misses: yellow would turn
// peach. So the middle channel keeps the place between the other two that it has without white.
AS_INLINE AsVec3 as_with_hue_of(AsVec3 color, AsVec3 hue) {
    const float low = as_least_of(color), range = as_most_of(color) - low;
    const float hue_low = as_least_of(hue), hue_range = as_most_of(hue) - hue_low;
    const AsVec3 change = as_add_scaled(as_scale(as_less_by(hue, hue_low), range),
                                        as_less_by(color, low), -hue_range);
    // A grey has no hue to give, so the change fades out near one.
    const float spread = as_max(hue_range, 0.25f * range * as_most_of(hue)) + 1e-20f;
    return as_add_scaled(color, change, 1.0f / spread);
}

AS_INLINE AsVec3 as_reflectance_with(AsOptics optics, AsMixture coat, AsVec3 under) {
    AsVec3 color = as_channels_with(optics, coat.weight, coat.weighted, under);
    if (optics == AS_OPTICS_TINTED) {
        const AsVec3 hue =
            as_channels_with(optics, as_less_by(coat.weight, coat.white), coat.weighted, under);
        color = as_choose(coat.white > 0.0f, as_with_hue_of(color, hue), color);
    }
    return as_choose(as_least_of(coat.weight) > 0.0f, color, under);
}
