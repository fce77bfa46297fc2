// Shows a run in a window at 60 frames a second, and answers the mouse and keys.
#pragma once

#include "app/window/studio.h"

// Returns when the run is over or the window is closed. The run must be one that draws.
bool window_loop(AsRun *run, const StudioDef *def, bool *lost_take, AsError *error);
