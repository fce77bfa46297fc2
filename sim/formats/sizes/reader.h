// Reads a measured distribution of droplet sizes from CSV.
#pragma once

#include "sim/io/warnings.h"
#include "sim/sim.h"

#include <stdio.h>

// Sets the can's size table, which the caller frees, also after a failure.
bool size_table_read(FILE *stream, const char *name, AsCanDef *can, Warnings *warnings,
                     AsError *error);

void size_table_write(const AsCanDef *can, FILE *stream); // it reads back exactly
