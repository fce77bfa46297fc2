// --plan: makes a plan, writes it, and loads the scene that checks it.
#pragma once

#include "app/cli/options.h"
#include "sim/study/plan/plan.h"

typedef struct Planning {
    Plan plan;
    AsScene *pathless; // that is planned for
    AsScene *checking; // with the written file as its can's path
} Planning;

// Start from a zeroed one, and free it after a failure too.
bool planning_run(Planning *planning, const Options *options, const AsScene *scene, AsError *error);
void planning_free(Planning *planning);

// The settings with which an ordinary run follows the plan.
void planning_tell_use(const Planning *planning, const AsScene *scene, FILE *stream);
