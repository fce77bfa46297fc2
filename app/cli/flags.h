// The one table of flags. It drives the parser, --help, the man page and bash's completion.
#pragma once

#define MAX_FLAGS 64

typedef enum Command {
    COMMAND_RUN,
    COMMAND_SWEEP,
    COMMAND_CALIBRATE,
    COMMAND_PLAN,
    COMMAND_PRINT_CONFIG,
    COMMAND_LIST_SETTINGS,
    COMMAND_COMPLETION,
    COMMAND_HELP,
    COMMAND_VERSION
} Command;

typedef enum Action {
    SET_CONFIG,
    SET_SETTING,
    SET_SIMULATION_KEY,
    SET_FRAMES,
    SET_HEADLESS,
    SET_WINDOW,
    SET_DRAW,
    SET_RECORD,
    SET_OPEN,
    SET_OUTPUT,
    SET_EVERY,
    SET_SKIP_PAUSES,
    SET_VIDEO_LENGTH,
    SET_SWEEP,
    SET_SLICE,
    SET_MEASUREMENTS,
    SET_PLAN,
    SET_CAN,
    SET_COMMAND
} Action;

typedef struct Flag {
    const char *name;
    const char *argument; // NULL if it takes none
    Action action;
    int which; // a kind of output, or a Command
    const char *help;
} Flag;

typedef struct Flags {
    Flag at[MAX_FLAGS];
    int count;
} Flags;

Flags flags_all(void);
