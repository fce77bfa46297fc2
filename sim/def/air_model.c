#include "sim/def/air_model.h"

#include "sim/base/vector.h"

AsAirModel as_air_model_for(const AsSimDef *def) {
    if (def->model == AS_MODEL_CLASSIC) {
        return AS_AIR_JET;
    }
    if (def->air.model != AS_AIR_AUTO) {
        return def->air.model;
    }
    const bool is_stirred = def->air.jet || as_vector_length(def->air.wind) > 0;
    return def->part_count > 0 && is_stirred ? AS_AIR_SOLVED : AS_AIR_JET;
}
