#include "sim/def/paper_basis.h"

#define LEVEL_SLOPE 0.002

AsBasis as_paper_basis(const AsPaperDef *def) {
    const AsVector normal = as_vector_unit(def->normal, (AsVector){0, 0, 1});
    const AsVector east = {1, 0, 0};
    // A paper that is level but for rounding must not take its up from that rounding.
    const AsVector right = as_vector_unit(hypot(normal.x, normal.z) < LEVEL_SLOPE
                                              ? as_vector_mix(east, 1, normal, -normal.x)
                                              : as_vector_cross((AsVector){0, 1, 0}, normal),
                                          east);
    return (AsBasis){def->center, right, as_vector_cross(normal, right), normal};
}

double as_paper_rows(const AsPaperDef *def, int columns) {
    return fmax(1, round(def->height / def->width * columns));
}
