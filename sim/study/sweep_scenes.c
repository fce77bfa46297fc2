#include "sim/study/sweep_scenes.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/scene/config_reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SET_PREFIX "--set "

bool sweep_scenes_open(SweepScenes *scenes, const SweepPlan *plan, const SceneSource *source,
                       AsError *error) {
    const size_t room = MAX_CONFIG_BYTES + 1; // enough for the reader to refuse a longer one
    const int count = source->override_count + plan->axis_count;
    *scenes = (SweepScenes){.plan = plan,
                            .config = malloc(room),
                            .overrides = (const char **)calloc((size_t)count, sizeof(char *))};
    if (!scenes->config || !scenes->overrides) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    for (int i = 0; i < source->override_count; i++) {
        scenes->overrides[i] = source->overrides[i];
    }
    const char *file = source->file ? source->file : BUILT_IN_CONFIG;
    FILE *stream = input_open(file, error);
    if (!stream) {
        return false;
    }
    const size_t size = fread(scenes->config, 1, room, stream);
    const bool ok = !ferror(stream) ||
                    as_fail(error, AS_BAD_INPUT, "cannot read %s: %s", file, strerror(errno));
    (void)fclose(stream);
    scenes->source = (SceneSource){.file = source->file,
                                   .bytes = scenes->config,
                                   .size = size,
                                   .overrides = scenes->overrides,
                                   .override_count = count};
    return ok;
}

void sweep_scenes_close(SweepScenes *scenes) {
    scene_destroy(scenes->latest);
    free(scenes->config);
    free((void *)scenes->overrides);
}

const Scene *sweep_scene_load(SweepScenes *scenes, int run, AsError *error) {
    const SweepPlan *plan = scenes->plan;
    const int first = scenes->source.override_count - plan->axis_count;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        scenes->overrides[first + axis] = sweep_assignment(plan, run, axis);
    }
    scenes->source.earlier = scenes->latest;
    Scene *scene = scene_load(&scenes->source, error);
    scene_destroy(scenes->latest);
    scenes->latest = scene;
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
