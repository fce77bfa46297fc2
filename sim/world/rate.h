// How many parcels a second a can gets when its rate is AS_AUTO. That depends on the scene alone,
// and not on the machine or on a window, so every run of a scene paints alike.
#pragma once

#include "sim/cans/can.h"

// For can number `can` of `def`, which is about to join `sim`.
bool as_rate_for(const AsSim *sim, const AsSimDef *def, int can, AsLife life, double *rate,
                 AsError *error);
