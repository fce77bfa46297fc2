// A sweep as one HTML page. A failed write is left in the stream's error flag.
#ifndef APP_STUDY_SWEEP_REPORT_H
#define APP_STUDY_SWEEP_REPORT_H

#include "sim/study/sweep_row.h"
#include "sim/study/sweep_scenes.h"

// There must be a row. `warnings` are about the sweep as a whole.
bool sweep_write_report(const SweepResults *results, SweepScenes *scenes, const Warnings *warnings,
                        FILE *page, AsError *error);

#endif
