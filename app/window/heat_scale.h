// Chooses the thickness at the top of the heat map: 1, 2 or 5 times a power of ten.
#pragma once

#include "sim/sim.h"

// The least that holds nine tenths of the paint, so that one thick spot does not darken the rest.
// It reads a sample of the film, and is quick on any paper and any parts.
bool heat_scale_fit(AsSim *sim, double *max_um, AsError *error);

double heat_scale_next(double max_um, bool upwards);
