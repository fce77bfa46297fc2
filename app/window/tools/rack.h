// The cans that the hand sprays from. A standard colour with a plain cap has a can of its own.
// Every other tool shares a few, of which the one unused for longest is refilled, so a painter
// never runs out. What a can has in the air, and its strokes in the log for undo, keep their old
// paint.
#pragma once

#include "app/run/run.h"
#include "app/window/tools/tool.h"

// Start from a zeroed one.
typedef struct Rack {
    uint64_t used_frames[AS_MAX_CANS]; // when each can of the scene was last taken
} Rack;

// Finds or fills a can for a stroke that starts at `pose`. AS_NO_CAN is a failure.
int rack_take(Rack *rack, AsRun *run, Tool tool, const AsPathRow *pose, AsError *error);
