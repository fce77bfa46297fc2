// The report's two cross-sections of a part: each one's outline, and the film along it.
#pragma once

#include "sim/measure/part_stats.h"

#include <stdio.h>

// The part must have paint where it is measured.
bool report_sections(FILE *page, const FilmSpec *spec, const PartArea *area, const PartGauge *gauge,
                     const PartStats *stats, AsError *error);
