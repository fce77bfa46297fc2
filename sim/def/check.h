// Checks that are needed after creation too.
#pragma once

#include "sim/sim.h"

// Rows of a can's path. `before` is the row that they follow, or NULL.
bool as_check_rows(const AsSimDef *def, int can, const AsPathRow *before, const AsPathRow *rows,
                   size_t count, AsError *error);
// The same for one row: what is wrong with it, or NULL.
const char *as_fault_in_row(const AsSimDef *def, const AsPathRow *row, const AsPathRow *before);

// Whether a running scene can change from `old` to `def`; see as_sim_update. Its paper has
// `columns` texels across.
bool as_check_update(const AsSimDef *old, int columns, const AsSimDef *def, const int *previous,
                     AsError *error);

bool as_check_parts(const AsSimDef *def, AsError *error);
