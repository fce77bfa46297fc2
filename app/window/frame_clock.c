#include "app/window/frame_clock.h"

#include "sim/sim.h"

#include <math.h>

static const double rate_period_s = 0.5;

FrameClock frame_clock_start(double now_s) {
    return (FrameClock){.start_s = now_s};
}

int frame_clock_take_steps(FrameClock *clock, double now_s) {
    const int64_t ticks = (int64_t)floor((now_s - clock->start_s) * AS_FRAMES_PER_SECOND) + 1;
    const int64_t due = ticks > clock->ticks ? ticks - clock->ticks : 0;
    // Where two steps do not fit a frame, catching up would only make the window answer late.
    const int most = 2 * clock->step_s * AS_FRAMES_PER_SECOND > 1 ? 1 : FRAME_CLOCK_MAX_STEPS;
    const int steps = due < most ? (int)due : most;
    clock->ticks += due;
    clock->dropped += due - steps;
    return steps;
}

double frame_clock_time_to_next(const FrameClock *clock, double now_s) {
    return fmax(clock->start_s + (double)clock->ticks / AS_FRAMES_PER_SECOND - now_s, 0.0);
}

FrameRate frame_rate_start(const FrameClock *clock, double now_s) {
    return (FrameRate){.since_s = now_s, .dropped = clock->dropped, .speed = 1.0};
}

void frame_rate_count(FrameRate *rate, const FrameClock *clock, double now_s) {
    rate->frames++;
    const double elapsed_s = now_s - rate->since_s;
    if (elapsed_s >= rate_period_s) {
        const double lost_s = (double)(clock->dropped - rate->dropped) / AS_FRAMES_PER_SECOND;
        const double fps = rate->frames / elapsed_s;
        *rate = frame_rate_start(clock, now_s);
        rate->fps = fps;
        rate->speed = fmax(1.0 - lost_s / elapsed_s, 0.0);
    }
}
