// From settings in the user's units to the constants that kernels use.
#pragma once

#include "sim/base/vector.h"
#include "sim/flight/views.h"

// What each parcel takes out of its can; nothing in the classic model.
typedef struct AsParcelLoad {
    double solids_mm3, solids_g, solvent_g, propellant_g, solvent_mm3;
} AsParcelLoad;

AsParcelLoad as_parcel_load(const AsSimDef *scene, const AsCanDef *can);
AsNozzle as_throttled(AsNozzle nozzle, double flow_share); // the same nozzle at a lower flow
AsPaint as_paint_of(const AsSimDef *scene, const AsCanDef *can);
AsPigment as_pigment_of(const AsSimDef *scene, const AsCanDef *can, double texel_size);
// A fan's air is that of the plain ellipse whose paint is spread as widely.
double as_reach_of_jets(const AsCanDef *can); // the chord from the axis to the outermost one
double as_jets_in_fan(const AsCanDef *can);   // that share its thrust; 1 for a round spray
AsAtmosphere as_atmosphere_of(const AsSimDef *scene, const AsBasis *model_basis);
