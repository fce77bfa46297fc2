// Reads a path from G-code, as plotters and CNC machines take it. The whole program is run first
// (machine.h), because only all of its moves show what works the trigger (trigger.h) and whether it
// is a flat drawing.
#pragma once

#include "sim/paths/path_job.h"

bool gcode_is_likely(const char *name,
                     const TableFile *file); // by its extension or its first lines

// Leaves the file at the line to blame.
bool gcode_read(PathJob *job, TableFile *file, AsError *error);
