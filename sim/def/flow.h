// What follows from a can's flow.
#pragma once

#include "sim/sim.h"

#include <math.h>

// Of liquid paint, in what leaves the can: its solids and its solvent, and no propellant.
static inline double as_ml_per_g(const AsCanDef *can) {
    const double solvent = fmax(1 - can->propellant - can->solids, 0);
    return 1000 * (can->solids / can->solids_density + solvent / can->solvent_density);
}

// At which its rate holds: the highest on the legs of its path that spray, or else the can's own.
static inline double as_peak_flow(const AsCanDef *can) {
    double peak = 0;
    for (size_t row = 0; can->path_flow_g_s && row + 1 < can->path_rows; row++) {
        const bool sprays =
            can->path[row].trigger && can->path[row + 1].time_s > can->path[row].time_s;
        peak = sprays ? fmax(peak, can->path_flow_g_s[row]) : peak;
    }
    return peak > 0 ? peak : can->flow_g_s;
}
