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

AS_INLINE float as_middle_of(AsVec3 v) {
    return as_max(as_min(v.x, v.y), as_min(as_max(v.x, v.y), v.z));
}

// How far a channel is from both the darkest and the lightest.
AS_INLINE float as_betweenness(AsVec3 color, float channel) {
    return (channel - as_least_of(color)) * (as_most_of(color) - channel);
}

AS_INLINE AsOpticalLayer as_either_layer(bool first, AsOpticalLayer a, AsOpticalLayer b) {
    const AsOpticalLayer layer = {first ? a.opaque : b.opaque, first ? a.mirrored : b.mirrored,
                                  first ? a.b : b.b, first ? a.tanh_depth : b.tanh_depth};
    return layer;
}

AS_INLINE float as_whiteness(AsVec3 paint) {
    return as_rise_between(as_least_of(paint) / as_most_of(paint), 0.5f, 0.8f);
}

// Channel by channel, white lifts the darkest far more than the middle one, and yellow turns peach.
// This is what keeps the middle one at its place between the others, as the eye sees them. It fades
// out for a paint with a hue, and for a ground that has the paint's own colour.
AS_INLINE float as_lift_for_hue(AsVec3 paint, AsOpticalLayer middle_layer, AsVec3 under) {
    const float low = as_least_of(under), middle = as_middle_of(under), high = as_most_of(under);
    const float place =
        (as_sqrt(middle) - as_sqrt(low)) / as_max(as_sqrt(high) - as_sqrt(low), 1e-6f);
    const float dark = as_sqrt(as_max(as_layer_over(middle_layer, low), 0.0f));
    const float seen =
        dark + place * (as_sqrt(as_max(as_layer_over(middle_layer, high), 0.0f)) - dark);
    const float between = as_betweenness(under, middle);
    const float beyond_own = as_max(between - as_betweenness(paint, middle_layer.opaque), 0.0f);
    return as_whiteness(paint) * beyond_own / as_max(between, 1e-12f) *
           (seen * seen - as_layer_over(middle_layer, middle));
}

// `may_be_white` only saves work.
AS_INLINE AsVec3 as_sprayed_over(AsVec3 paint, float coats, bool may_be_white, AsVec3 under) {
    const AsOpticalLayer red = as_layer_of(paint.x, coats), green = as_layer_of(paint.y, coats);
    const AsOpticalLayer blue = as_layer_of(paint.z, coats);
    const float middle = as_middle_of(under);
    const AsOpticalLayer middle_layer =
        as_either_layer(under.x == middle, red, as_either_layer(under.y == middle, green, blue));
    const float lift = may_be_white ? as_lift_for_hue(paint, middle_layer, under) : 0.0f;
    return as_vec3(as_layer_over(red, under.x) + (under.x == middle ? lift : 0.0f),
                   as_layer_over(green, under.y) + (under.y == middle ? lift : 0.0f),
                   as_layer_over(blue, under.z) + (under.z == middle ? lift : 0.0f));
}

AS_INLINE AsVec3 as_blended_over(AsMixture coat, AsVec3 under) {
    const AsVec3 srgb = as_mean_of(coat);
    const float kept = as_exp2(-coat.coats);
    return as_vec3(as_blend(under.x, srgb.x, kept), as_blend(under.y, srgb.y, kept),
                   as_blend(under.z, srgb.z, kept));
}
