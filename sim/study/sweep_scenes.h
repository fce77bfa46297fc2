// The scene of each run of a sweep.
#pragma once

#include "sim/scene/state.h"
#include "sim/study/sweep_plan.h"

typedef struct SweepScenes {
    const SweepPlan *plan;
    SceneSource source;
    char *config;           // read once: it may be a pipe, or be edited while the sweep runs
    const char **overrides; // those of --set, then one for each axis
    Scene *latest;          // the next one takes over its meshes
} SweepScenes;

// Close them whether or not this succeeds.
bool sweep_scenes_open(SweepScenes *scenes, const SweepPlan *plan, const SceneSource *source,
                       AsError *error);
void sweep_scenes_close(SweepScenes *scenes);

// The scene lasts until the next is loaded.
const Scene *sweep_scene_load(SweepScenes *scenes, int run, AsError *error);

// Puts the run's values in front of the error's message. Returns false.
bool sweep_blame(const SweepPlan *plan, int run, AsError *error);
