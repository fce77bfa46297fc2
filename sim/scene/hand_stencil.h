// A stencil that is dropped or placed by hand, and so differs from the config's.
#pragma once

#include "sim/scene/state.h"

typedef struct StencilPose {
    double center[2], size[2], angle_deg; // as in AsPaperDef
    bool lifted;
} StencilPose;

typedef struct DroppedStencil {
    AsStencil picture;
    char file[];
} DroppedStencil;

DroppedStencil *dropped_stencil_load(const char *file, AsError *error);
void dropped_stencil_free(DroppedStencil *stencil); // takes NULL

StencilPose stencil_pose_of(const AsScene *scene);
void stencil_pose_apply(StencilPose pose, AsPaperDef *paper); // all but `lifted`
void stencil_lay(AsScene *scene, StencilPose pose, const DroppedStencil *picture); // NULL keeps it

// When the config goes from `before` to `after`, these tell what is left of the hand's work: each
// setting that the config has not changed, unless it names another picture.
bool stencil_is_replaced(const AsScene *before, const AsScene *after);
StencilPose stencil_pose_kept(StencilPose pose, const AsScene *before, const AsScene *after);
