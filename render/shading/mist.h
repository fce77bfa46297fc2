// Turns the weights that particles added to the layers into a translucent veil.
#pragma once

#include "render/shading/light.h"
#include "render/view.h"

typedef struct AsMist {
    AsVec3 tint; // the layers' colours, each times its thickness
    float thickness;
} AsMist;

AS_INLINE AsMist as_mist_add(AsMist mist, AsMistLayer layer, uint32_t sum) {
    // Before AVX-512, only signed numbers convert in one instruction.
    const int32_t capped = (int32_t)(sum < INT32_MAX ? sum : INT32_MAX);
    const float thickness = (float)capped * layer.thickness_per_unit;
    mist.tint = as_add_scaled(mist.tint, layer.color, thickness);
    mist.thickness += thickness;
    return mist;
}

typedef struct AsVeil {
    AsVec3 color;
    float opacity;
} AsVeil;

// A cloud shades its own inside, so its thin edges are bright and its core is deep.
AS_INLINE AsVeil as_veil_of(AsMist mist, float self_shadow) {
    const float half_shaded = 2.5f; // optical thickness
    const float lit = half_shaded + (1.0f - self_shadow) * mist.thickness;
    const float scale =
        lit * as_reciprocal(as_max(mist.thickness, 1e-20f) * (half_shaded + mist.thickness));
    const AsVeil veil = {as_scale(mist.tint, scale), as_one_minus_exp(mist.thickness)};
    return veil;
}

AS_INLINE AsVec3 as_veil_over(AsVeil veil, AsVec3 behind) {
    return as_lerp(behind, veil.color, veil.opacity);
}
