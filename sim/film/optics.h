// How a coat changes the colour under it, one channel at a time (docs/model.md#colour).
#pragma once

#include "sim/base/color.h"

// Kubelka-Munk theory, for a paint whose thick film reflects `opaque`.
typedef struct AsOpticalLayer {
    float opaque, mirrored; // the second is one over the first
    float b, tanh_depth;
} AsOpticalLayer;

// `coats` is the film over the one that hides. That reflects 0.98 as much over black as over a
// ground of 0.8, which is a quadratic in one over its reflectance over black.
AS_INLINE AsOpticalLayer as_layer_of(float opaque, float coats) {
    const float mirrored = 1.0f / opaque;
    const float half = (0.01f + 0.392f * (opaque + mirrored)) * (1.0f / 0.784f);
    // The larger root's gap to `mirrored`, found from the smaller root so that no digits cancel.
    const float small = (0.8f / 0.784f) / (half + as_sqrt(half * half - 0.8f / 0.784f));
    const float gap = (0.02f / 0.784f) + opaque - small;
    const float log2_through = as_log2(gap / (gap + mirrored - opaque));
    const float hidden = as_one_minus_exp(-AS_LN_2 * log2_through * coats);
    const AsOpticalLayer layer = {opaque, mirrored, 0.5f * (mirrored - opaque),
                                  hidden / (2.0f - hidden)};
    return layer;
}

// Written as a change, so that faint coats add up.
AS_INLINE float as_layer_over(AsOpticalLayer layer, float under) {
    return under + layer.tanh_depth * (under - layer.opaque) * (under - layer.mirrored) /
                       (layer.b + layer.tanh_depth * (layer.b + layer.opaque - under));
}

// A paint's absorption over its scattering, K/S, from the reflectance of a thick film; and back.
AS_INLINE float as_absorption_ratio(float opaque) {
    return (1.0f - opaque) * (1.0f - opaque) / (2.0f * opaque);
}

AS_INLINE float as_opaque_reflectance(float absorption_ratio) {
    return 1.0f / (1.0f + absorption_ratio + as_sqrt(absorption_ratio * (absorption_ratio + 2.0f)));
}

// The classic model blends sRGB values, as a paint program does. `kept` is (1 - blend)^hits.
// `target` is an sRGB value; `under` and the result are linear.
AS_INLINE float as_blend(float under, float target, float kept) {
    return as_srgb_to_linear(target + (as_linear_to_srgb(under) - target) * kept);
}
