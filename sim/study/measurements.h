// What someone measured of a real can, as --calibrate reads it from CSV.
#pragma once

#include "sim/io/warnings.h"
#include "sim/measure/spot_test.h"
#include "sim/sim.h"
#include "sim/study/brush/profile.h"

#include <stdio.h>

#define MAX_MEASUREMENT_ROWS 200

// Widths and efficiencies, or else a brush profile.
typedef struct Measurements {
    Measurement rows[MAX_MEASUREMENT_ROWS];
    int count;
    int widths, efficiencies; // how many rows have one
    BrushProfile brush;
} Measurements;

// A file without a single measurement is an error. Free them after a failure too.
bool measurements_read(FILE *stream, const char *file, Measurements *measurements,
                       Warnings *warnings, AsError *error);
void measurements_free(Measurements *measurements);
