// From settings in the user's units to the constants that kernels use.
#ifndef AS_PAINT_H
#define AS_PAINT_H

#include "sim/base/vector.h"
#include "sim/flight/views.h"

// What each parcel takes out of its can; nothing in the classic model.
typedef struct AsParcelLoad {
    double solids_mm3, solids_g, solvent_g, propellant_g;
} AsParcelLoad;

AsParcelLoad as_parcel_load(const AsSimDef *scene, const AsCanDef *can);
AsPaint as_paint_of(const AsSimDef *scene, const AsCanDef *can, double texel_size);
AsAtmosphere as_atmosphere_of(const AsSimDef *scene, const AsFrame *model_frame);

// Sk times the film that hides black, for paint whose thick film reflects `opaque`.
double as_hiding_scattering(double opaque);

#endif
