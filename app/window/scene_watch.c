#include "app/window/scene_watch.h"

#include "sim/io/input_file.h"
#include "sim/measure/frame_times.h"
#include "sim/scene/load.h"

#include <math.h>
#include <sys/stat.h>

#define NO_STAMP 0

static const double look_interval_s = 0.08;
static const double least_retry_s = 0.3;

// A pipe cannot be read twice, so a scene that has one never seems to change.
static uint64_t stamp_of(const AsScene *scene) {
    uint64_t stamp = 1;
    for (int i = 0; i < scene->file_count; i++) {
        struct stat status = {0};
        if (stat(scene->files[i], &status) == 0 && !S_ISREG(status.st_mode)) {
            return NO_STAMP;
        }
        stamp = input_stamp(stamp, &status);
    }
    return stamp;
}

SceneWatch scene_watch_start(const AsScene *scene) {
    const uint64_t stamp = stamp_of(scene);
    return (SceneWatch){.read_stamp = stamp, .seen_stamp = stamp, .retry_s = INFINITY};
}

bool scene_watch_is_due(SceneWatch *watch, const AsScene *scene) {
    const double now_s = monotonic_seconds();
    if (now_s < watch->next_look_s) {
        return false;
    }
    watch->next_look_s = now_s + look_interval_s;
    const uint64_t stamp = stamp_of(scene);
    // Two looks must agree, because a file that is half written may well be a valid scene.
    const bool is_at_rest = stamp == watch->seen_stamp && stamp != NO_STAMP;
    watch->seen_stamp = stamp;
    return is_at_rest && (stamp != watch->read_stamp || now_s >= watch->retry_s);
}

AsScene *scene_watch_load(SceneWatch *watch, const AsScene *scene, AsError *error) {
    const double start_s = monotonic_seconds();
    AsSceneSource source = scene->source;
    source.bytes = NULL;
    source.earlier = scene;
    AsScene *loaded = scene_load_at(&source, scene->changes_before_frame, error);
    const double end_s = monotonic_seconds();
    // The fault may be in a file that only the new config names, and that nothing watches.
    watch->retry_s = loaded ? INFINITY : end_s + fmax(least_retry_s, 20 * (end_s - start_s));
    watch->read_stamp = stamp_of(scene) == watch->seen_stamp ? watch->seen_stamp : NO_STAMP;
    return loaded;
}

void scene_watch_look(SceneWatch *watch, const AsScene *scene) {
    watch->read_stamp = stamp_of(scene) == watch->read_stamp ? watch->read_stamp : NO_STAMP;
}

void scene_watch_follow(SceneWatch *watch, const AsScene *scene) {
    if (watch->read_stamp != NO_STAMP) { // or else it was saved again while being read
        watch->read_stamp = watch->seen_stamp = stamp_of(scene);
    }
}
