// Where a simulation's time goes. A GPU works while the host goes on, so the marks between stages
// are queued with the work, and read when the host has waited for it anyway.
#pragma once

#include "sim/device/types.h"

#define AS_STOPWATCH_MARKS 32
#define AS_NO_STAGE AS_STAGES

typedef struct AsStopwatch {
    double stage_s[AS_STAGES + 1];
    AsStage stages[AS_STOPWATCH_MARKS]; // that begin at each mark; a ring
    union {
        double time_s; // on the CPU
        void *event;   // a cudaEvent_t
    } marks[AS_STOPWATCH_MARKS];
    uint64_t marks_set, marks_read;
} AsStopwatch;

// What is done or queued from now on counts for this stage.
bool as_begin_stage(const AsDevice *device, AsStage stage, AsError *error);
