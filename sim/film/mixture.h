// A coat of mixed paints, and the colour that it shows over what lies under it
// (docs/model.md#colour).
#pragma once

#include "sim/film/optics.h"

// Paints mix by their K/S. Three channels are too coarse for that as they stand, so they are first
// made more like pigments, and back afterwards: none absorbs everything, and blue reflects a little
// green. Light paints count for more, as white does. Chosen by eye, from a table of mixtures.
#define AS_LEAST_REFLECTED 0.1f
#define AS_GREEN_IN_BLUE 0.1f
#define AS_WHITE_STRENGTH 4.0f

// Every field adds up when paints are mixed, so their order plays no part.
typedef struct AsMixture {
    float coats;     // the film over the one that hides. Classic: -log2 of what shows through
    float strength;  // the coats, times what each counts for in a mixture
    AsVec3 weighted; // the strength times K/S. Classic: times the sRGB value
} AsMixture;

AS_INLINE float as_least_of(AsVec3 v) {
    return as_min(as_min(v.x, v.y), v.z);
}

AS_INLINE float as_most_of(AsVec3 v) {
    return as_max(as_max(v.x, v.y), v.z);
}

AS_INLINE float as_rise_between(float x, float from, float to) {
    return as_clamp((x - from) * (1.0f / (to - from)), 0.0f, 1.0f);
}

AS_INLINE float as_real_reflectance(float linear) {
    return as_clamp(linear, 0.001f, 0.999f);
}

AS_INLINE float as_pigment_ratio(float linear) {
    return as_absorption_ratio(AS_LEAST_REFLECTED + (1.0f - AS_LEAST_REFLECTED) * linear);
}

AS_INLINE float as_color_of_ratio(float ratio) {
    return (as_opaque_reflectance(ratio) - AS_LEAST_REFLECTED) *
           (1.0f / (1.0f - AS_LEAST_REFLECTED));
}

AS_INLINE AsMixture as_mixture_of(AsVec3 color, float coats) {
    const float red = as_real_reflectance(color.x), green = as_real_reflectance(color.y);
    const float blue = as_real_reflectance(color.z);
    const float strength = coats * (1.0f + AS_WHITE_STRENGTH * as_least_of(color));
    const AsVec3 ratios =
        as_vec3(as_pigment_ratio(red),
                as_pigment_ratio(green + AS_GREEN_IN_BLUE * as_max(blue - green, 0.0f)),
                as_pigment_ratio(blue));
    const AsMixture mixture = {coats, strength, as_scale(ratios, strength)};
    return mixture;
}

AS_INLINE AsVec3 as_mean_of(AsMixture mixture) {
    return as_scale(mixture.weighted, 1.0f / as_max(mixture.strength, 1e-30f));
}

// Of a thick film.
AS_INLINE AsVec3 as_color_of_mixture(AsMixture mixture) {
    const AsVec3 ratios = as_mean_of(mixture);
    const float green = as_color_of_ratio(ratios.y), blue = as_color_of_ratio(ratios.z);
    const float from_blue =
        AS_GREEN_IN_BLUE / (1.0f - AS_GREEN_IN_BLUE) * as_max(blue - green, 0.0f);
    return as_vec3(as_real_reflectance(as_color_of_ratio(ratios.x)),
                   as_real_reflectance(green - from_blue), as_real_reflectance(blue));
}

// A channel is a wide band, and a colour's middle channel is as bright as its lightest in one part
// of the band and as dark as its darkest in the rest. This is the variance over the band.
AS_INLINE float as_patchiness(AsVec3 color, float channel) {
    return (channel - as_least_of(color)) * (as_most_of(color) - channel);
}

// White lifts the dark part of the band, which one number for it misses: yellow would turn peach.
AS_INLINE float as_channel_with(AsVec3 paint, float own, float coats, float whiteness,
                                AsVec3 ground, float under) {
    const AsOpticalLayer layer = as_layer_of(own, coats);
    const float variance = as_max(as_patchiness(ground, under) - as_patchiness(paint, own), 0.0f);
    return as_layer_over(layer, under) +
           whiteness * variance *
               as_patchy_gain(layer, under, as_least_of(ground), as_most_of(ground));
}

AS_INLINE AsVec3 as_sprayed_over(AsMixture coat, AsVec3 under) {
    const AsVec3 paint = as_color_of_mixture(coat);
    const float whiteness = as_rise_between(as_least_of(paint) / as_most_of(paint), 0.5f, 0.8f);
    return as_vec3(as_channel_with(paint, paint.x, coat.coats, whiteness, under, under.x),
                   as_channel_with(paint, paint.y, coat.coats, whiteness, under, under.y),
                   as_channel_with(paint, paint.z, coat.coats, whiteness, under, under.z));
}

AS_INLINE AsVec3 as_blended_over(AsMixture coat, AsVec3 under) {
    const AsVec3 srgb = as_mean_of(coat);
    const float kept = as_exp2(-coat.coats);
    return as_vec3(as_blend(under.x, srgb.x, kept), as_blend(under.y, srgb.y, kept),
                   as_blend(under.z, srgb.z, kept));
}

AS_INLINE AsVec3 as_reflectance_with(AsModel model, AsMixture coat, AsVec3 under) {
    return as_choose(coat.coats > 0.0f,
                     model == AS_MODEL_SPRAY ? as_sprayed_over(coat, under)
                                             : as_blended_over(coat, under),
                     under);
}
