// How many texels the paper has across.
#pragma once

#include "sim/sim.h"

// The definition's own resolution, or for AS_AUTO one that is fine enough for its narrowest spot.
int as_resolution_for(const AsSimDef *def);

// The least width, roughly, that any can sprays on the paper; infinite if none does.
double as_narrowest_spot(const AsSimDef *def);
