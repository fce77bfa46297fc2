// The measures of a set of passes, in metres.
#pragma once

#include "sim/sim.h"

typedef struct Layout {
    double spacing;      // from one pass to the next, along the surface
    double wide, narrow; // the spray's pattern at the standoff: across the travel, and along it
    double step;         // from one pose of a pass to the next
    double angle_deg;    // of the passes, from the way that suits each face
    AsVector home;       // the first pass is the one nearest to it
} Layout;
