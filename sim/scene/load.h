// Makes a scene from its source: reads the config, applies it, reads its files, and checks it.
#pragma once

#include "sim/scene/state.h"

// as_scene_load, with the timed changes before this frame laid over the config.
AsScene *scene_load_at(const AsSceneSource *source, uint64_t frame, AsError *error);
