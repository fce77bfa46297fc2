// Turns wall-clock time into fixed steps of 1/60 s. The caller reads the time and does the
// sleeping.
#pragma once

#include <stdint.h>

// Past this many steps in one go, the scene runs slow instead of falling ever further behind.
#define FRAME_CLOCK_MAX_STEPS 3

typedef struct FrameClock {
    double start_s;
    int64_t ticks; // handed out or dropped
    int64_t dropped;
    double step_s; // that the latest step took, without its picture
} FrameClock;

typedef struct FrameRate {
    double since_s;
    int frames;
    int64_t dropped; // the clock's count at since_s
    double fps;      // 0 until it has been measured
    double speed;    // simulated seconds for each real one
} FrameRate;

// The first step is due at once.
FrameClock frame_clock_start(double now_s);
int frame_clock_take_steps(FrameClock *clock, double now_s);
double frame_clock_time_to_next(const FrameClock *clock, double now_s);

FrameRate frame_rate_start(const FrameClock *clock, double now_s);
// Counts a shown frame; the figures change twice a second.
void frame_rate_count(FrameRate *rate, const FrameClock *clock, double now_s);
