#include "sim/study/sweep_scenes.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <stdlib.h>
#include <string.h>

#define SET_PREFIX "--set "

bool sweep_scenes_open(SweepScenes *scenes, const SweepPlan *plan, const AsSceneSource *source,
                       AsError *error) {
    const int count = source->override_count + plan->axis_count;
    *scenes = (SweepScenes){.plan = plan,
                            .source = *source,
                            .overrides = (const char **)calloc((size_t)count, sizeof(char *))};
    for (int i = 0; scenes->overrides && i < source->override_count; i++) {
        scenes->overrides[i] = source->overrides[i];
    }
    scenes->source.overrides = scenes->overrides;
    scenes->source.override_count = count;
    return scenes->overrides || as_fail(error, AS_FAILED, "out of memory");
}

void sweep_scenes_close(SweepScenes *scenes) {
    as_scene_destroy(scenes->latest);
    free((void *)scenes->overrides);
}

const AsScene *sweep_scene_load(SweepScenes *scenes, int run, AsError *error) {
    const SweepPlan *plan = scenes->plan;
    const int first = scenes->source.override_count - plan->axis_count;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        scenes->overrides[first + axis] = sweep_assignment(plan, run, axis);
    }
    AsScene *scene = as_scene_load(&scenes->source, error);
    if (scene) { // the config is read once: it may be a pipe, or be edited while the sweep runs
        as_scene_destroy(scenes->latest);
        scenes->source.earlier = scenes->latest = scene;
        scenes->source.file = scene->source.file;
        scenes->source.bytes = scene->source.bytes;
        scenes->source.size = scene->source.size;
    }
    return scene;
}

bool sweep_blame(const SweepPlan *plan, int run, AsError *error) {
    char values[400] = "";
    for (int axis = 0; axis < plan->axis_count; axis++) {
        const char *assignment = sweep_assignment(plan, run, axis);
        char as_override[256] = "";
        text_append(as_override, sizeof as_override, SET_PREFIX "%.200s:", assignment);
        if (text_starts_with(error->message, as_override)) {
            return as_fail(error, error->status, "--sweep %s", error->message + strlen(SET_PREFIX));
        }
        text_append(values, sizeof values, "%s%.100s", axis > 0 ? ", " : "", assignment);
    }
    return as_fail(error, error->status, "with %s: %s", values, error->message);
}
