// The settings table written out: as a config, and as the reference page's tables.
#pragma once

#include "sim/scene/state.h"

#include <stdio.h>

typedef enum FileNames {
    NAMES_ABSOLUTE, // so that it gives the same scene from any folder
    NAMES_AS_GIVEN  // and without the folders of an absolute one
} FileNames;

// Every setting in force, commented.
void config_write(const AsScene *scene, FileNames names, FILE *stream);
char *config_text(const AsScene *scene, FileNames names, AsError *error); // the caller frees it

void config_write_reference(FILE *stream); // in Markdown
