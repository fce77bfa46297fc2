// Which runs a sweep is made of: --sweep's keys and values, and --slice's share of them.
#pragma once

#include "sim/sim.h"

#define MAX_SWEEP_AXES 16
#define MAX_SWEEP_RUNS 10000

typedef struct SweepAxis {
    char *key;
    char **assignments; // KEY=VALUE, as --set takes them
    int count;
} SweepAxis;

// Start from a zeroed one. Runs are numbered from 0, and the last axis changes fastest.
typedef struct SweepPlan {
    SweepAxis axes[MAX_SWEEP_AXES];
    int axis_count;
    int slice, slices; // from 1; both 0 for the whole sweep
} SweepPlan;

bool sweep_plan_add_axis(SweepPlan *plan, const char *argument, AsError *error);
bool sweep_plan_set_slice(SweepPlan *plan, const char *argument, AsError *error);
void sweep_plan_free(SweepPlan *plan);

int sweep_run_count(const SweepPlan *plan);
int sweep_slice_start(const SweepPlan *plan);
int sweep_slice_end(const SweepPlan *plan); // one past its last run

int sweep_stride(const SweepPlan *plan, int axis); // runs from one of its values to the next
int sweep_value_index(const SweepPlan *plan, int run, int axis);
const char *sweep_assignment(const SweepPlan *plan, int run, int axis);
const char *sweep_axis_value(const SweepAxis *axis, int index);
const char *sweep_value(const SweepPlan *plan, int run, int axis);
