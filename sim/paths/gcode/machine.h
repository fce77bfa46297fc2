// Runs G-code as a controller does, and lists the moves. Modes, the feed and the axes that a line
// does not name carry over from the line before. A G code that is not understood is refused, as it
// may move the machine. An M code that is not understood is passed over.
#pragma once

#include "sim/io/table/file.h"
#include "sim/paths/gcode/move.h"

// Free the program's moves after a failure too. Leaves the file at the line to blame.
bool machine_run(TableFile *file, double mm_per_unit, Program *program, AsError *error);
