// The files that a scene has read.
#pragma once

#include "sim/scene/state.h"

// `index` says which section of its kind names the file.
typedef bool FileReader(AsScene *scene, int index, FILE *stream, const char *file, AsError *error);

// Takes `file`, which is NULL if there was no memory for it.
bool scene_files_add(AsScene *scene, char *file, AsError *error);

// If the key names a file: lists it, stores its name in the setting, and hands it to `read`.
bool scene_file_read(AsScene *scene, const ConfigSection *section, int index, const char *key,
                     FileReader *read, AsError *error);
