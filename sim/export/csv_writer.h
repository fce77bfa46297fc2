// The CSV outputs. A failed write is left in the stream's error flag.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool csv_write_thickness(Run *run, FILE *stream, AsError *error);
bool csv_write_particles(Run *run, FILE *stream, AsError *error);

void csv_write_hits_header(FILE *stream);
bool csv_write_hits(Run *run, FILE *stream, AsError *error); // those of the last frame
