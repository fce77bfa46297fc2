// Runs to the end as fast as possible, showing progress where standard error is a terminal.
#pragma once

#include "app/run/run.h"

// Passes over the frames ahead in which nothing would happen, unless an output records each one.
void headless_skip_idle(Run *run);

bool headless_loop(Run *run, bool draw, AsError *error);
