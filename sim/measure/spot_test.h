// The simulated twin of a measurement: a still can sprays the middle of the bare paper, head-on.
#pragma once

#include "sim/sim.h"

// Lengths are in metres. What was not measured is NaN.
typedef struct Measurement {
    double distance, width, efficiency;
} Measurement;

typedef struct SpotTest {
    const AsSimDef *scene; // gives the air, the paper and the back end
    AsCanDef can;          // its pose, path, times and rate are not used
    uint64_t seed;
    int parcels;
    double distance;
    double expected_width; // decides how fine the texels are
    bool takes_height;     // for the width, as a level pass does; otherwise the narrow way
} SpotTest;

// The width is NaN if nothing lands.
bool spot_test_run(const SpotTest *test, Measurement *result, AsError *error);
