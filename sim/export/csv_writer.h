// The CSV outputs. A failed write is left in the stream's error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

// One cell. A leading apostrophe keeps a spreadsheet from running the text as a formula.
void csv_write_text(const char *text, FILE *stream);

bool csv_write_thickness(const Result *result, FILE *stream, AsError *error);
bool csv_write_particles(const Result *result, FILE *stream, AsError *error);

void csv_write_hits_header(FILE *stream);
bool csv_write_hits(const Result *result, FILE *stream, AsError *error); // those of the last frame
