// All the paint that lands on a texel in one frame is one coat. Several paints make a mixture, in
// which their order plays no part (docs/model.md).
#pragma once

#include "sim/film/optics.h"
#include "sim/film/views.h"

AS_INLINE AsMixture as_no_coat(void) {
    const AsMixture coat = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    return coat;
}

AS_INLINE bool as_has_paint(AsMixture coat) {
    return as_min(as_min(coat.weight.x, coat.weight.y), coat.weight.z) > 0.0f;
}

// The classic model has no thickness: its film_um is 0.
AS_INLINE void as_add_paint(AsModel model, const AsPigment *paint, double hits, AsMixture *coat,
                            double *film_um) {
    const double added_um = hits * paint->film_um;
    const AsVec3 weight =
        as_scale(paint->strength, (float)(model == AS_MODEL_SPRAY ? added_um : hits));
    const AsVec3 value = paint->value;
    *film_um += added_um;
    coat->weight = as_add(coat->weight, weight);
    coat->weighted =
        as_add(coat->weighted, as_vec3(weight.x * value.x, weight.y * value.y, weight.z * value.z));
}

AS_INLINE float as_coated(AsModel model, float log2_kept, float weight, float weighted,
                          float under) {
    const float mean = weighted / as_max(weight, 1e-30f);
    return model == AS_MODEL_SPRAY
               ? as_kubelka_munk(under, as_min(as_opaque_reflectance(mean), 0.9995f), weight)
               : as_blend(under, mean, as_exp2(weight * log2_kept));
}

// `log2_kept` is the classic model's.
AS_INLINE AsVec3 as_reflectance_with(AsModel model, float log2_kept, AsMixture coat, AsVec3 under) {
    const AsVec3 coated =
        as_vec3(as_coated(model, log2_kept, coat.weight.x, coat.weighted.x, under.x),
                as_coated(model, log2_kept, coat.weight.y, coat.weighted.y, under.y),
                as_coated(model, log2_kept, coat.weight.z, coat.weighted.z, under.z));
    return as_choose(as_has_paint(coat), coated, under);
}
