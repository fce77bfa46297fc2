// A sweep's figures drawn against each swept key.
#pragma once

#include "sim/study/sweep_row.h"

// Keys that a chart has no room for keep their values in the `reference` row.
bool sweep_write_curves(const SweepResults *results, const SweepRow *reference, FILE *page,
                        AsError *error);
