// A coating engineer's figures for the paper, or for the [film] rectangle on it. docs/results.md
// defines them.
#pragma once

#include "sim/measure/readings.h"
#include "sim/measure/spray_pattern.h"
#include "sim/scene/state.h"

// What has reached the surfaces that are to be painted: not the paper, if that is only a backdrop.
typedef struct Job {
    double efficiency, efficiency_error, wasted_g;
} Job;

typedef struct FilmStats {
    Job job;
    const char *withheld;      // why some figures are NaN although there is paint, or NULL
    double center[2], size[2]; // what was measured: the rectangle, cut to the paper
    double gauge_mm;           // as used: a texel at least, and dividing the rectangle evenly
    Readings readings;
    SprayPattern pattern;
    double overlap;   // of a raster's passes; see raster_pass.h
    double used_g;    // solids, solvent and propellant that have left the cans
    double used_g_m2; // that, over the rectangle's area
    double solvent_g; // released: all of it, in the air or from the film
    double wasted_g;  // of the paint used, that whose solids did not land
    double outside_g; // likewise, whose solids landed on the paper outside the rectangle
} FilmStats;

// Behind parts it is, unless a [film] rectangle says otherwise.
bool paper_is_backdrop(const AsScene *scene);
bool has_backdrop(const AsScene *scene);      // the same, unless the paper is off
const char *maskers_of(const AsScene *scene); // what takes the `masked` paint, such as "masks"
double job_share(const AsScene *scene,
                 const AsTotals *can); // of its paint; NaN if it has sprayed none

LandedPaint landed_paint(const AsScene *scene, const AsSim *sim);
double paint_used_g(const AsTotals *totals);
double paint_used_ml(const AsTotals *totals);   // of liquid: solids and solvent, without propellant
bool scene_is_calibrated(const AsScene *scene); // every can is; otherwise results are illustrative

// The gauge's patches, as a scan without a visitor.
FilmScan film_gauge_scan(const FilmSpec *spec, const AsInfo *info);

// Figures that do not exist are NaN, as all are in the classic model or after a failure.
bool film_stats_measure(const AsScene *scene, AsSim *sim, double on_paper_mm3, FilmStats *stats,
                        AsError *error);
