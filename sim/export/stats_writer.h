// A run's figures as JSON, for scripts.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

char *stats_text(const Result *result, AsError *error); // the caller frees it
bool write_stats_json(const Result *result, FILE *stream, AsError *error);
