// A gun's flow and solids by volume, as data sheets give them. The engine takes both by mass, so
// flow_g_s and solids are worked out from them. The volume is that of the liquid paint: its solids
// and its solvent, each at its own density, and no propellant.
#pragma once

#include "sim/scene/config.h"

typedef struct ByVolume {
    double flow_ml_min, solids; // 0 where the can has them by mass
} ByVolume;

// Sets the can's flow_g_s and solids where they are given by volume. A gun has no propellant, so
// its section gains `propellant = 0` unless it has that key.
bool by_volume_apply(ByVolume given, ConfigSection *section, AsCanDef *can, AsError *error);
