// How fresh paint changes the colour under it, one channel at a time (docs/model.md).
#pragma once

#include "sim/base/color.h"

// Kubelka-Munk: the reflectance of a film over `under`. `opaque` is that of a thick film, and
// `scattering` is Sk times the thickness. Written as a change, so that faint coats add up.
AS_INLINE float as_kubelka_munk(float under, float opaque, float scattering) {
    const float mirrored = 1.0f / opaque;
    const float b = 0.5f * (mirrored - opaque);
    const float hidden = as_one_minus_exp(2.0f * b * scattering);
    const float tanh_depth = hidden / (2.0f - hidden);
    return under + tanh_depth * (under - opaque) * (under - mirrored) /
                       (b + tanh_depth * (b + opaque - under));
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
