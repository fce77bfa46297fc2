// The command line.
#pragma once

#include "app/cli/flags.h"
#include "app/run/outputs.h"
#include "sim/study/sweep_plan.h"

#include <stdio.h>

typedef struct Options {
    Command command;
    const char *config; // a file or a shipped scene; NULL is the default one
    char **overrides;   // from --set and its shorthands, in order
    int override_count;
    uint64_t frames; // or AS_NO_FRAME_LIMIT
    bool headless;
    bool window; // asked for, or implied by no flag that needs a run without one
    bool draw;
    const char *record; // the folder, or NULL
    const char *open;   // the take, or NULL
    Outputs outputs;
    SweepPlan sweep;
    const char *measurements; // for --calibrate, or NULL
    const char *can;          // to calibrate, or NULL
} Options;

// Free the options whether or not this succeeds.
bool options_parse(int argc, char **argv, Options *options, AsError *error);
void options_free(Options *options);

void options_write_help(FILE *stream);
