// Where a can stands, and where it points, when its config says neither.
#pragma once

#include "sim/sim.h"

// Leaves a can that could paint the paper from where it is, or the scene's parts. Any other is put
// before the paper's middle, facing it.
void can_pose_suit_paper(AsCanDef *can, const AsSimDef *scene, bool has_parts);
