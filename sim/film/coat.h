// All the paint that lands on a texel in one frame is one coat. Several paints make a mixture, in
// which their order plays no part (docs/model.md). An AsNewCoat numbers its first paint in the
// table `paints`, which is the frame's in a kernel and the journal's on the host.
#pragma once

#include "sim/film/optics.h"
#include "sim/film/views.h"

AS_INLINE AsNewCoat as_no_coat(void) {
    const AsNewCoat coat = {0, 0.0f, {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}}};
    return coat;
}

AS_INLINE AsVec3 as_srgb_of(AsVec3 linear) {
    return as_vec3(as_linear_to_srgb(linear.x), as_linear_to_srgb(linear.y),
                   as_linear_to_srgb(linear.z));
}

// A mixture is a weighted mean in each channel. Spray: of K/S, weighted by S times the thickness
// in `amount`, so that both K and S add up. Classic: of the sRGB value, weighted by the hits.
AS_INLINE void as_add_to_mixture(AsModel model, const AsPigment *paint, float amount,
                                 AsMixture *mixture) {
    const AsVec3 color = paint->color;
    const bool spray = model == AS_MODEL_SPRAY;
    const AsVec3 weight = as_scale(spray ? paint->scattering : as_vec3(1.0f, 1.0f, 1.0f), amount);
    const AsVec3 value = spray ? as_vec3(as_absorption_ratio(color.x), as_absorption_ratio(color.y),
                                         as_absorption_ratio(color.z))
                               : as_srgb_of(color);
    mixture->weight = as_add(mixture->weight, weight);
    mixture->weighted = as_add(mixture->weighted,
                               as_vec3(weight.x * value.x, weight.y * value.y, weight.z * value.z));
}

AS_INLINE void as_add_paint(AsModel model, const AsPigment *paints, uint32_t paint, double hits,
                            AsNewCoat *coat, double *film_um) {
    const double amount = model == AS_MODEL_SPRAY ? hits * paints[paint].film_um : hits;
    if (model == AS_MODEL_SPRAY) {
        *film_um += amount;
    }
    if (coat->first_paint == 0) {
        coat->first_paint = paint + 1;
        coat->first_amount = (float)amount;
    } else {
        as_add_to_mixture(model, &paints[paint], (float)amount, &coat->others);
    }
}

AS_INLINE AsMixture as_mixture_of(AsModel model, const AsPigment *paints, AsNewCoat coat) {
    if (coat.first_paint > 0) {
        as_add_to_mixture(model, &paints[coat.first_paint - 1], coat.first_amount, &coat.others);
    }
    return coat.others;
}

AS_INLINE AsVec3 as_sprayed_over(AsVec3 under, AsVec3 opaque, AsVec3 scattering) {
    return as_vec3(as_kubelka_munk(under.x, opaque.x, scattering.x),
                   as_kubelka_munk(under.y, opaque.y, scattering.y),
                   as_kubelka_munk(under.z, opaque.z, scattering.z));
}

AS_INLINE AsVec3 as_blended_over(AsVec3 under, AsVec3 srgb, float log2_kept) {
    const float kept = as_exp2(log2_kept);
    return as_vec3(as_blend(under.x, srgb.x, kept), as_blend(under.y, srgb.y, kept),
                   as_blend(under.z, srgb.z, kept));
}

AS_INLINE AsVec3 as_reflectance_with(const AsCoating *coating, const AsPigment *paints,
                                     AsNewCoat coat, AsVec3 under) {
    const bool spray = coating->model == AS_MODEL_SPRAY;
    const AsVec3 others = coat.others.weight;
    if (others.x > 0.0f && others.y > 0.0f && others.z > 0.0f) {
        const AsMixture all = as_mixture_of(coating->model, paints, coat);
        const AsVec3 mean = as_vec3(all.weighted.x / all.weight.x, all.weighted.y / all.weight.y,
                                    all.weighted.z / all.weight.z);
        if (!spray) {
            return as_blended_over(under, mean, all.weight.x * coating->log2_kept);
        }
        const AsVec3 opaque = as_vec3(as_opaque_reflectance(mean.x), as_opaque_reflectance(mean.y),
                                      as_opaque_reflectance(mean.z));
        return as_sprayed_over(under, opaque, all.weight);
    }
    if (coat.first_paint == 0) {
        return under;
    }
    const AsPigment *paint = &paints[coat.first_paint - 1];
    return spray ? as_sprayed_over(under, paint->color,
                                   as_scale(paint->scattering, coat.first_amount))
                 : as_blended_over(under, as_srgb_of(paint->color),
                                   coat.first_amount * coating->log2_kept);
}
