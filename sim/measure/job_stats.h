// The job as a whole: how long it takes, and how much of all that is measured meets the
// specification.
#pragma once

#include "sim/measure/part_stats.h"

// On the scene's clock.
typedef struct TimeSpan {
    double begin_s, end_s;
} TimeSpan;

typedef struct JobStats {
    double cycle_s;             // NaN if no can has started by itself
    double area_m2;             // that the shares are of
    double under, within, over; // without the sampling noise; NaN without a specification
    bool leaves_out_side;       // of an open part that is painted from the other side only
} JobStats;

// In which a can has been at work so far, trigger on or off. It ends before it begins if the can
// has not started, or is steered.
TimeSpan can_working_time(const AsScene *scene, const AsSim *sim, int can);

// From the figures of the paper and of each part.
JobStats job_stats_of(const AsScene *scene, const AsSim *sim, const FilmStats *paper,
                      const PartStats *parts);
