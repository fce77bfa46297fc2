// What one run of a sweep gave, and its line of CSV.
#pragma once

#include "sim/measure/result.h"
#include "sim/study/sweep_plan.h"

#include <stdio.h>

#define MAX_SWEEP_FIGURES 32

typedef struct SweepRow {
    int run;
    double
        figures[MAX_SWEEP_FIGURES]; // in the order of the columns; NaN for those that do not exist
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

double sweep_figure(const SweepRow *row, const char *column);
bool sweep_row_take(const Result *result, SweepRow *row, AsError *error); // after result_measure

// A failed write is left in the stream's error flag.
void sweep_write_header(const SweepPlan *plan, FILE *stream);
void sweep_write_row(const SweepPlan *plan, const SweepRow *row, FILE *stream);
