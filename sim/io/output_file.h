// Writes a file whole or not at all: into a draft (draft.h) that takes its place at the end. "-",
// pipes and devices, which cannot be replaced, are written directly.
#pragma once

#include "sim/sim.h"

#include <limits.h>
#include <stdio.h>

typedef struct OutputFile {
    FILE *stream; // NULL when closed
    const char *name;
    char target[PATH_MAX]; // the name with its links followed; empty when writing directly
    int error_number;      // of the first failed write
} OutputFile;

// Whether the file could be written. Leaves nothing behind.
bool output_file_check(const char *name, AsError *error);

// Whether two names, which need not exist yet, lead to one file. Devices can be shared.
bool output_names_collide(const char *a, const char *b);
bool output_name_is_stdout(const char *name);

bool output_file_open(OutputFile *file, const char *name, AsError *error);

// Call straight after writing, while errno still holds the cause of a failure.
bool output_file_is_sound(OutputFile *file);

// Both close the file. Discarding one that is closed does nothing.
bool output_file_commit(OutputFile *file, AsError *error);
void output_file_discard(OutputFile *file);

// Words errno as the reason why `name` cannot be written. Returns false.
bool output_fail(const char *name, AsError *error);
