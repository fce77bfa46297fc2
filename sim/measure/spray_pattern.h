// The size of what was sprayed. A width spans the middle 90 % of the paint, as a sum along the
// other direction, so that neither noise nor stray overspray moves it.
#pragma once

#include "sim/measure/film_scan.h"

#define PATTERN_SCANS 3
#define LEAST_SLANT 0.1 // the correlation of x and y below which the paper's axes are the pattern's

// In metres, and all NaN without paint.
typedef struct SprayPattern {
    double center[2]; // the paint's median, right and up from the paper's middle
    double width_x, width_y;
    double width, length; // across and along a stripe or a fan, however it is turned
    double angle_deg;     // of the length, anticlockwise from right: over -90, up to 90
} SprayPattern;

#define NO_SPRAY_PATTERN ((SprayPattern){{NAN, NAN}, NAN, NAN, NAN, NAN, NAN})

typedef struct PatternSums PatternSums;

// Sets up scans for the caller to run, with any of its own. NULL when out of memory; free() it.
PatternSums *spray_pattern_start(FilmArea area, FilmScan scans[PATTERN_SCANS]);

// Reads the paper again if the pattern lies at a slant.
bool spray_pattern_finish(PatternSums *sums, AsSim *sim, SprayPattern *pattern, AsError *error);

// How far along the bins, from 0 to 1, this share of the paint has been passed.
double paint_quantile(const double *bins, int count, double share);
double paint_middle_span(const double *bins, int count); // of the bins' whole length
