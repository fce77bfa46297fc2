// Shows a run in a window at 60 frames a second, and answers the mouse and keys.
#pragma once

#include "app/window/studio.h"

// Returns when the run is over or the window is closed. The run needs a renderer.
bool window_loop(Run *run, const StudioDef *def, AsError *error);
