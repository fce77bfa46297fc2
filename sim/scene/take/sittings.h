// A take is a chain of sittings: config.ini, then sitting-2.ini and so on beside it, one for each
// time that the painting was opened again or a clear was undone. Each is a whole scene with cans of
// its own, and takes over from the one before as a timed change does. So painting on never rewrites
// a file, and only one sitting's cans count towards the limit.
#pragma once

#include "sim/scene/config.h"

// A file of the same take. Free the name; NULL is no memory.
char *sitting_file(const Config *config, TakeFileName name);

// A take whose config is in memory is all there: what the disk has gained since is no part of it.
bool sitting_file_exists(const Config *config, const char *file);

// Names the config of the next sitting, or gives NULL if there is none. Free the name.
bool sitting_find_next(const Config *config, char **file, AsError *error);
bool sitting_check_order(const Config *before, const Config *next, AsError *error);

// Gives a recording of an earlier format the settings with which it was painted.
bool sitting_migrate(Config *config, AsError *error);

// So that no can carries on from its namesake in the sitting before.
void sitting_rename_cans(Config *config);
