// The file that `[simulation] changes` names: edits to a running scene, each at its time.
//
//     2.5 air.wind = 1 0 0
//     4   can.red = removed
//
// A scene is loaded with the changes so far laid over its config. When the next one is due, the
// scene is loaded again and put in force, just as when the config is saved with a window open.
#pragma once

#include "sim/scene/state.h"

#include <stdio.h>

#define CHANGE_REMOVES_CAN "removed"

// Checks every line, applies those before the scene's changes_before_frame to its config, and sets
// its next_change_frame. What was set on the command line stays. `file` must outlive the scene.
bool changes_read(AsScene *scene, FILE *stream, const char *file, AsError *error);
