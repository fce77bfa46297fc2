// The size of what was sprayed on a part: as on paper, a width spans the middle 90 % of the paint.
// It is measured straight through space, not along the surface.
#pragma once

#include "sim/scene/gauge/part_gauge.h"

// In metres, and all NaN without paint.
typedef struct PartPattern {
    AsVector center;      // the paint's median along each of the scene's axes
    AsVector widths;      // along those axes
    double width, length; // along the two axes on which the paint spreads most
    double
        overlap; // of a raster's passes, or NaN; the width is then that of one, and the length NaN
} PartPattern;

#define NO_PART_PATTERN ((PartPattern){{NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN, NAN, NAN})

bool part_pattern_measure(const PartArea *area, const PartGauge *gauge, PartPattern *pattern,
                          AsError *error);
