#include "sim/measure/frame_times.h"

#include <math.h>
#include <time.h>

// Bins grow by a constant ratio, from a tenth of a microsecond to seven minutes.
#define SHORTEST_S 1e-7
#define BINS_PER_DOUBLING 128

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void frame_times_add(FrameTimes *times, double seconds) {
    const double bin = log2(fmax(seconds / SHORTEST_S, 1)) * BINS_PER_DOUBLING;
    times->bins[(int)fmin(bin, FRAME_TIME_BINS - 1)]++;
    times->count++;
    times->total_s += seconds;
}

double frame_times_quantile_ms(const FrameTimes *times, double share) {
    const double rank = fmax(1, ceil(share * (double)times->count));
    uint64_t seen = 0;
    for (int bin = 0; bin < FRAME_TIME_BINS; bin++) {
        seen += times->bins[bin];
        if ((double)seen >= rank) {
            return 1e3 * SHORTEST_S * exp2((bin + 0.5) / BINS_PER_DOUBLING);
        }
    }
    return NAN;
}
