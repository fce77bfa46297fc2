// What one run of a sweep gave, and its line of CSV.
#pragma once

#include "app/run/run.h"
#include "sim/study/sweep_plan.h"

#include <stdio.h>

typedef enum SweepFigure {
    SWEEP_EFFICIENCY,
    SWEEP_EFFICIENCY_ERROR,
    SWEEP_MEAN,
    SWEEP_STD,
    SWEEP_MIN,
    SWEEP_MAX,
    SWEEP_NOISE,
    SWEEP_UNDER,
    SWEEP_WITHIN,
    SWEEP_OVER,
    SWEEP_WIDTH,
    SWEEP_LENGTH,
    SWEEP_USED,
    SWEEP_WASTED,
    SWEEP_OUTSIDE,
    SWEEP_SOLVENT,
    SWEEP_USED_PER_AREA,
    SWEEP_DRY_PER_AREA,
    SWEEP_OVERLAP,
    SWEEP_ON_PART,
    SWEEP_TIME,
    SWEEP_JOB_EFFICIENCY,
    SWEEP_JOB_WASTED,
    SWEEP_FIGURES
} SweepFigure;

typedef struct SweepRow {
    int run;
    double figures[SWEEP_FIGURES]; // NaN for those that do not exist
    FilmSpec spec;
    bool is_illustrative;
    const char *why_incomplete; // or NULL
    uint64_t hash;
    char *warnings; // a line each; free() it
} SweepRow;

// The rows of consecutive runs: a whole sweep, a slice, or as much as was done.
typedef struct SweepResults {
    const SweepPlan *plan;
    const SweepRow *rows;
    int count;
} SweepResults;

bool sweep_row_take(Run *run, SweepRow *row, AsError *error); // after run_measure

// A failed write is left in the stream's error flag.
void sweep_write_header(const SweepPlan *plan, FILE *stream);
void sweep_write_row(const SweepPlan *plan, const SweepRow *row, FILE *stream);
