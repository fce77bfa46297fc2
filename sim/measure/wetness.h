// How wet the film has been, and how far it runs: the worst of the gauge's readings. A reading is a
// mean over its patch, since single texels and cells are noisy.
#pragma once

#include "sim/measure/film_scan.h"

#define LEAST_RUN_MM 1 // that counts as one

typedef struct WetStats {
    AsWetness most;
    double run_mm2;  // the area of the readings that run
    AsVector run_at; // on a part, the middle of the one that runs furthest
} WetStats;

void wet_stats_add(WetStats *stats, AsWetness reading, double area_mm2, AsVector middle);

// A texel counts for the patch that has its middle. A drip is narrower than a patch, and paint that
// has flowed is smooth, so such texels count by themselves.
bool wet_stats_of_paper(AsSim *sim, const FilmScan *patches, WetStats *stats, AsError *error);
