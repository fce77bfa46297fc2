// Reads a part's timed poses from the tables that cans' paths come in.
#pragma once

#include "sim/io/warnings.h"
#include "sim/paths/path_settings.h"

#include <stdio.h>

// Sets the part's path, which the caller frees.
bool part_path_read(FILE *stream, const char *file, const PathSettings *settings, AsPartDef *part,
                    Warnings *warnings, AsError *error);
