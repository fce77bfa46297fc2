// Plans a can's path over the parts for the film's specification: see docs/planning.md.
#pragma once

#include "sim/measure/plan_check.h"
#include "sim/study/plan/draft.h"

#include <stdio.h>

typedef struct Plan {
    PlanJob job;
    PlanDraft draft;   // the best
    PlanNotes notes;   // for the run that checks it
    double check_rate; // the can's rate in that run, which may be AS_AUTO
} Plan;

// The scene must outlive the plan. Free it after a failure too.
bool plan_make(Plan *plan, const AsScene *scene, int can, AsError *error);
void plan_free(Plan *plan);

// As a table of timed poses, with quaternions.
void plan_write(const Plan *plan, FILE *stream);
