// A cross-section of a part: the loops in which a plane cuts its surface, with the gauge's readings
// along them. On a sheet a loop runs over one side and back along the other.
#pragma once

#include "sim/measure/part_stats.h"

// The cut through one facet.
typedef struct SectionPiece {
    AsVector from, to, normal;
    double film_um; // NaN where the part is not measured
    double place;   // of `from`: metres along the surface from its loop's start
    int loop;
} SectionPiece;

typedef struct PartSection {
    int axis;             // that the plane is across
    double level;         // of the plane on that axis
    SectionPiece *pieces; // loop by loop, each by rising place
    size_t count;
} PartSection;

// The reading nearest to the area's centre or, without one, the well-painted reading nearest to the
// pattern's. The part must have paint.
PartReading part_section_middle(const PartArea *area, const PartGauge *gauge,
                                const PartStats *stats);

// Loop 0 runs through `middle`, and has its places from there. Free the pieces also after a
// failure.
bool part_section_cut(const PartArea *area, const PartGauge *gauge, const PartReading *middle,
                      int axis, PartSection *section, AsError *error);
