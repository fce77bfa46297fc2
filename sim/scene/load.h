// Makes a scene from its source: reads the config, applies it, reads its files, and checks it.
#pragma once

#include "sim/scene/state.h"

// The frame at which a sitting is over: every change is made, and no can is left.
#define SCENE_AT_END UINT64_MAX

// as_scene_load, with the timed changes before this frame laid over the config. Of a take,
// it loads the sitting that is then in force.
AsScene *scene_load_at(const AsSceneSource *source, uint64_t frame, AsError *error);
