// The command line.
#pragma once

#include "app/run/outputs.h"
#include "sim/study/sweep_plan.h"

#include <stdio.h>

typedef enum Command {
    COMMAND_RUN,
    COMMAND_SWEEP,
    COMMAND_CALIBRATE,
    COMMAND_PLAN,
    COMMAND_PRINT_CONFIG,
    COMMAND_LIST_SETTINGS,
    COMMAND_HELP,
    COMMAND_VERSION
} Command;

typedef struct Options {
    Command command;
    const char *config; // NULL is the built-in scene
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
