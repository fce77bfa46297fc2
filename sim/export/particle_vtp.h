// The particles in the air, as VTK points. A failed write is left in the stream's error flag.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool write_particles_vtp(Run *run, FILE *stream, AsError *error);
