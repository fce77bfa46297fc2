// Reads the files that a scene's settings name.
#pragma once

#include "sim/scene/state.h"

// Once the config has been read: lists its file, and lays the timed changes so far over it.
bool scene_files_start(AsScene *scene, AsError *error);

// Once every setting has been applied. After a failure, too, call scene_files_free.
// `earlier` may be NULL.
bool scene_files_load(AsScene *scene, const AsScene *earlier, AsError *error);
void scene_files_free(AsScene *scene);
