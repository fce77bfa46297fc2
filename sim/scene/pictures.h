// The paper's two pictures: its ground and its stencil. A scene is loaded again for every edit and
// timed change, so it shares them with the scene before while their files stay the same.
#pragma once

#include "sim/scene/state.h"

// Once the paper's settings are applied, and before the cans': it settles the paper's size.
// `earlier` may be NULL.
bool scene_pictures_load(AsScene *scene, const AsScene *earlier, AsError *error);
void scene_pictures_free(AsScene *scene);
