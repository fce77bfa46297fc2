// Notices when a scene's files have been saved, in place or by renaming, and loads them again.
#pragma once

#include "sim/scene/state.h"

typedef struct SceneWatch {
    uint64_t read_stamp; // of the files when they were last read
    uint64_t seen_stamp; // and at the last look
    double next_look_s;
    double retry_s; // INFINITY unless the last load failed
} SceneWatch;

// Call straight after loading the scene.
SceneWatch scene_watch_start(const AsScene *scene);

// Call every frame. True when the files have changed and come to rest.
bool scene_watch_is_due(SceneWatch *watch, const AsScene *scene);

// Loads the files that `scene` came from. If the result is put in force, say so.
AsScene *scene_watch_load(SceneWatch *watch, const AsScene *scene, AsError *error);
void scene_watch_follow(SceneWatch *watch, const AsScene *scene);

// Call before a timed change, so that following it does not hide a save that is not yet loaded.
void scene_watch_look(SceneWatch *watch, const AsScene *scene);
