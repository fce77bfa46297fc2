// --sweep: runs every combination, or a slice of them, and prints a row of CSV for each.
#pragma once

#include "app/run/outputs.h"
#include "sim/study/sweep_plan.h"

typedef struct SweepDef {
    const SweepPlan *plan;
    const AsSceneSource *source;
    uint64_t frames;        // of each run; AS_NO_FRAME_LIMIT runs it until it is finished
    const Outputs *outputs; // a report at most
} SweepDef;

// An interrupt ends it early, and is not a failure.
bool sweep_run(const SweepDef *def, FILE *out, AsError *error);
