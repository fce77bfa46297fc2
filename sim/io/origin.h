// Where a value came from, for messages.
#pragma once

#include "sim/sim.h"

typedef struct Origin {
    const char *file; // NULL is the command line
    long line;        // 0 is the file as a whole
} Origin;

// Puts the place in front of the error's message. Returns false.
bool blame_origin(Origin origin, AsError *error);
