// The scenes that come with the program, by name. Their files are built in: see input_file.h.
#pragma once

#include "sim/sim.h"

typedef struct ShippedScene {
    const char *name, *file;
} ShippedScene;

// Sorted by name. Ends with a NULL name.
extern const ShippedScene shipped_scenes[];

// The config that a user means by `name`: a file on disk, unless that is a folder or a program, and
// else a shipped scene. NULL if it is neither, with an error that says what there is.
const char *shipped_find_config(const char *name, AsError *error);

// Whether there is a NAME.ini on disk, which the user may have meant.
bool shipped_has_namesake(const char *name);
