// What someone measured of a real can, as --calibrate reads it from CSV.
#pragma once

#include "sim/io/warnings.h"
#include "sim/measure/spot_test.h"
#include "sim/sim.h"

#include <stdio.h>

#define MAX_MEASUREMENT_ROWS 200

typedef struct Measurements {
    Measurement rows[MAX_MEASUREMENT_ROWS];
    int count;
    int widths, efficiencies; // how many rows have one
} Measurements;

// A file without a single width or efficiency is an error.
bool measurements_read(FILE *stream, const char *file, Measurements *measurements,
                       Warnings *warnings, AsError *error);
