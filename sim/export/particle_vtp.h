// The particles in the air, as VTK points. A failed write is left in the stream's error flag.
#ifndef APP_RESULTS_PARTICLE_VTP_H
#define APP_RESULTS_PARTICLE_VTP_H

#include "app/run/run.h"

#include <stdio.h>

bool write_particles_vtp(Run *run, FILE *stream, AsError *error);

#endif
