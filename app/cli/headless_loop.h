// Runs to the end as fast as possible, showing progress where standard error is a terminal.
#ifndef APP_HEADLESS_LOOP_H
#define APP_HEADLESS_LOOP_H

#include "app/run/run.h"

// Passes over the frames ahead in which nothing would happen, unless an output records each one.
void headless_skip_idle(Run *run);

bool headless_loop(Run *run, bool draw, AsError *error);

#endif
