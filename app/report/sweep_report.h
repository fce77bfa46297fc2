// A sweep as one HTML page. A failed write is left in the stream's error flag.
#pragma once

#include "sim/study/sweep_row.h"
#include "sim/study/sweep_scenes.h"

// There must be a row. `warnings` are about the sweep as a whole.
bool sweep_write_report(const SweepResults *results, SweepScenes *scenes, const Warnings *warnings,
                        FILE *page, AsError *error);
