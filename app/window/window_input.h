// What the keys and the mouse do. help.c and docs/window.md list the same.
#pragma once

#include "app/window/studio.h"

bool window_input_handle_events(Studio *studio, AsError *error);
void window_input_handle_held_keys(Studio *studio, int ticks); // of 1/60 s since the last call
