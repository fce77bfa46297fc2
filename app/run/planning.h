// --plan: makes a plan, writes it, and loads the scene that checks it.
#pragma once

#include "app/run/outputs.h"
#include "sim/study/plan/plan.h"

typedef struct Planning {
    Plan plan;
    AsScene *pathless; // that is planned for
    AsScene *checking; // with the written file as its can's path
} Planning;

// Writes `outputs->plan`; the others are those of the check. `can_name` may be NULL if there is one
// can. Start from a zeroed planning, and free it after a failure too.
bool planning_run(Planning *planning, const AsScene *scene, const char *can_name,
                  const Outputs *outputs, AsError *error);
void planning_free(Planning *planning);

// The settings with which an ordinary run follows the plan.
void planning_tell_use(const Planning *planning, const AsScene *scene, FILE *stream);
