// A sweep's figures drawn against each swept key.
#ifndef APP_STUDY_SWEEP_CURVES_H
#define APP_STUDY_SWEEP_CURVES_H

#include "sim/study/sweep_row.h"

// Keys that a chart has no room for keep their values in the `reference` row.
bool sweep_write_curves(const SweepResults *results, const SweepRow *reference, FILE *page,
                        AsError *error);

#endif
