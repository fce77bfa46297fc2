// The scene of each run of a sweep.
#pragma once

#include "sim/scene/state.h"
#include "sim/study/sweep_plan.h"

typedef struct SweepScenes {
    const SweepPlan *plan;
    AsSceneSource source;
    const char **overrides; // those of --set, then one for each axis
    AsScene *latest;        // the next one takes over its meshes
} SweepScenes;

// Close them whether or not this succeeds.
bool sweep_scenes_open(SweepScenes *scenes, const SweepPlan *plan, const AsSceneSource *source,
                       AsError *error);
void sweep_scenes_close(SweepScenes *scenes);

// The scene lasts until the next is loaded.
const AsScene *sweep_scene_load(SweepScenes *scenes, int run, AsError *error);

// Puts the run's values in front of the error's message. Returns false.
bool sweep_blame(const SweepPlan *plan, int run, AsError *error);
