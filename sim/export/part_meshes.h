// The film on all parts as one mesh, a face for each facet. A failed write is left in the stream's
// error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool write_parts_vtp(const Result *result, FILE *stream, AsError *error);
bool write_parts_ply(const Result *result, FILE *stream, AsError *error);
