#include "app/cli/flags.h"

#include "app/run/output_kinds.h"
#include "sim/io/text.h"

#include <assert.h>

// Those of the outputs come from their own table, and go in at SET_OUTPUT.
static const Flag own_flags[] = {
    {"config", "FILE|NAME", SET_CONFIG, 0, "a scene, or a shipped one; by default ./config.ini"},
    {"set", "SECTION.KEY=VALUE", SET_SETTING, 0, "override a setting, as in can.red.rate=1e6"},
    {"frames", "N", SET_FRAMES, 0, "run N frames of 1/60 s with no window"},
    {"headless", NULL, SET_HEADLESS, 0, "no window, until the cans stop and the paint is at rest"},
    {"window", NULL, SET_WINDOW, 0, "with --frames: show them, at 60 a second"},
    {"draw", NULL, SET_DRAW, 0, "draw every frame with no window too, for timing"},
    {"record", "DIR", SET_RECORD, 0, "keep the window's takes in this folder, for good"},
    {"open", "DIR|last", SET_OPEN, 0, "bring a take back, and paint on"},
    {"backend", "auto|cuda|cpu", SET_SIMULATION_KEY, 0, "where to compute"},
    {"memory", "managed|device", SET_SIMULATION_KEY, 0, "how the CUDA back end allocates"},
    {"threads", "N", SET_SIMULATION_KEY, 0, "threads of the CPU back end"},
    {"seed", "N", SET_SIMULATION_KEY, 0, "seed of the random numbers"},
    {.action = SET_OUTPUT},
    {"every", "N", SET_EVERY, 0, "frames between the files of --particles FILE.pvd"},
    {"skip-pauses", NULL, SET_SKIP_PAUSES, 0, "leave out of the video the time when no can sprays"},
    {"video-length", "SECONDS", SET_VIDEO_LENGTH, 0, "speed the video up or down to this length"},
    {"sweep", "KEY=A,B,C", SET_SWEEP, 0, "a CSV row for each combination; also FROM:TO:STEP"},
    {"slice", "I/N", SET_SLICE, 0, "run only part I of a sweep's N parts"},
    {"calibrate", "FILE.csv", SET_MEASUREMENTS, 0, "fit a can to measurements or a brush profile"},
    {"plan", "FILE.csv", SET_PLAN, 0,
     "write a path that coats the parts to target_um, and check it"},
    {"can", "NAME", SET_CAN, 0, "the can to calibrate or plan for, if there are several"},
    {"print-config", NULL, SET_COMMAND, COMMAND_PRINT_CONFIG, "print every setting in force"},
    {"list-settings", NULL, SET_COMMAND, COMMAND_LIST_SETTINGS, "print every key and its range"},
    {"bash-completion", NULL, SET_COMMAND, COMMAND_COMPLETION, "print a script for bash's Tab key"},
    {"help", NULL, SET_COMMAND, COMMAND_HELP, "print this"},
    {"version", NULL, SET_COMMAND, COMMAND_VERSION, "print the version"},
};
static_assert(COUNT_OF(own_flags) + MAX_OUTPUT_KINDS <= MAX_FLAGS, "all flags must fit");

Flags flags_all(void) {
    Flags flags = {0};
    for (const Flag *flag = own_flags; flag < own_flags + COUNT_OF(own_flags); flag++) {
        for (int i = 0; flag->action == SET_OUTPUT && output_kinds[i].name; i++) {
            const OutputKind *kind = &output_kinds[i];
            flags.at[flags.count++] = (Flag){kind->name, kind->argument, SET_OUTPUT, i, kind->help};
        }
        flags.at[flags.count] = *flag;
        flags.count += flag->action != SET_OUTPUT;
    }
    return flags;
}
