// The film on all parts as one mesh, a face for each facet. A failed write is left in the stream's
// error flag.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool write_parts_vtp(Run *run, FILE *stream, AsError *error);
bool write_parts_ply(Run *run, FILE *stream, AsError *error);
