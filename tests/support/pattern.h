// What one still can leaves on the default paper.
#pragma once

#include "sim/sim.h"

typedef struct Pattern {
    double efficiency;
    double center_x, center_y; // medians of the hits on the paper
    double width_x, width_y;   // of their middle 90 %
} Pattern;

// The default can, aimed at the paper's middle from a distance and swung about y.
AsCanDef pattern_can(double distance, double tilt_deg);

// Sprays this many parcels over three frames, and waits for the air to clear.
Pattern pattern_spray(AsSimDef def, AsCanDef can, size_t parcels);

// Sorts the coordinates.
Pattern pattern_of_hits(double *x, double *y, size_t hits, size_t parcels);
