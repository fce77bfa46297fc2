// The air on a plane through one can's axis, turned to face the camera as far as it can.
#pragma once

#include "render/air/easel.h"
#include "render/air/obstacles.h"

typedef struct AsSlice AsSlice;

AsSlice *as_slice_create(void); // NULL for want of memory; free it

// The slice keeps to its can while that sprays. The one in the hand comes first.
bool as_slice_draw(AsSlice *slice, AsSim *sim, const AsObstacles *obstacles, const AsHand *hand,
                   const AsEasel *easel, AsError *error);
