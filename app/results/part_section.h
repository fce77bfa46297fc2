// A cross-section of a part: the loop in which a plane cuts its surface, with the gauge's readings
// along it. On a sheet the loop runs over one side and back along the other.
#ifndef APP_RESULTS_PART_SECTION_H
#define APP_RESULTS_PART_SECTION_H

#include "app/results/part_stats.h"

// The cut through one facet.
typedef struct SectionPiece {
    AsVector from, to, normal;
    double film_um; // NaN where the part is not measured
    double place;   // of `from`: metres along the surface from the middle of the paint
} SectionPiece;

typedef struct PartSection {
    int axis;             // that the plane is across
    double level;         // of the plane on that axis
    SectionPiece *pieces; // by rising place
    size_t count;
} PartSection;

// The well-painted reading that is nearest to the pattern's centre. The part must have paint.
PartReading part_section_middle(const PartGauge *gauge, const PartStats *stats);

// Free the pieces also after a failure.
bool part_section_cut(const PartArea *area, const PartGauge *gauge, const PartReading *middle,
                      int axis, PartSection *section, AsError *error);

#endif
