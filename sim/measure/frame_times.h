// Frame times in a histogram of fixed size, so that a long run takes no more memory than a short.
#pragma once

#include <stdint.h>

#define FRAME_TIME_BINS 4096

typedef struct FrameTimes {
    uint64_t bins[FRAME_TIME_BINS];
    uint64_t count;
    double total_s;
} FrameTimes;

double monotonic_seconds(void);

void frame_times_add(FrameTimes *times, double seconds);

// The time that this share of frames kept within, good to 0.3 %. NaN before the first frame.
double frame_times_quantile_ms(const FrameTimes *times, double share);
