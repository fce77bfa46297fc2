// The particles in the air, as VTK points. A failed write is left in the stream's error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool write_particles_vtp(const Result *result, FILE *stream, AsError *error);
