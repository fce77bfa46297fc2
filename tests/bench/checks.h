// The benchmark's clock and its checks, for C and for CUDA.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// A wrong result makes its time meaningless, so these end the benchmark.
static inline void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "aerosol_bench: check failed: %s\n", what);
        exit(1);
    }
}

static inline void require_close(double actual, double expected, double tolerance,
                                 const char *what) {
    if (!(fabs(actual - expected) <= tolerance)) {
        (void)fprintf(stderr, "aerosol_bench: %s is %g, not %g +- %g\n", what, actual, expected,
                      tolerance);
        exit(1);
    }
}
