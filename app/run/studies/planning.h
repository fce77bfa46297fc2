// The inside of an AsPlanning, for the command line.
#pragma once

#include "app/run/outputs.h"
#include "sim/io/memory_text.h"
#include "sim/studies.h"
#include "sim/study/plan/plan.h"

struct AsPlanning {
    Plan plan;
    AsScene *given;
    AsScene *pathless; // that is planned for
    MemoryText path;
    char path_name[PATH_MAX];
    AsFile *files;     // the source's, and the path
    AsScene *checking; // in which the can follows the path
};

// as_planning_create, with `outputs->plan` as its file. The other outputs are those of the check,
// and are refused at once if they cannot be written.
AsPlanning *planning_run(const AsSceneSource *source, const char *can, const Outputs *outputs,
                         AsError *error);

// The settings with which an ordinary run follows the plan.
void planning_tell_use(const AsPlanning *planning, FILE *stream);
