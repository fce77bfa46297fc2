// Reads the files that a scene's settings name, and keeps the list of them.
#pragma once

#include "sim/scene/state.h"

// Once the config has been read: lists its file, and lays the timed changes so far over it.
bool scene_files_start(Scene *scene, AsError *error);

// Takes `file`, which is NULL if there was no memory for it.
bool scene_files_add(Scene *scene, char *file, AsError *error);

// Once every setting has been applied. After a failure, too, call scene_files_free.
// `earlier` may be NULL.
bool scene_files_load(Scene *scene, const Scene *earlier, AsError *error);
void scene_files_free(Scene *scene);
