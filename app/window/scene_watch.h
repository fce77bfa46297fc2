// Notices when a scene's files have been saved, in place or by renaming, and loads them again.
#pragma once

#include "sim/scene/state.h"

typedef struct SceneWatch {
    SceneSource source;
    uint64_t read_stamp; // of the files when they were last read
    uint64_t seen_stamp; // and at the last look
    double next_look_s;
    double retry_s; // INFINITY unless the last load failed
} SceneWatch;

// Call straight after loading the scene from `source`, whose strings must outlive the watch.
SceneWatch scene_watch_start(const SceneSource *source, const Scene *scene);

// Call every frame. True when the files have changed and come to rest.
bool scene_watch_is_due(SceneWatch *watch, const Scene *scene);

// Loads the files that `scene` came from. If the result is put in force, say so.
Scene *scene_watch_load(SceneWatch *watch, const Scene *scene, AsError *error);
void scene_watch_follow(SceneWatch *watch, const Scene *scene);
