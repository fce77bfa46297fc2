// How long a can's particles may stay in the air.
//
// Mist that has missed an upright wall never comes back, and flying it on only costs time. But
// paint that is sinking to a floor, or is still on its way from a far can, needs seconds or
// minutes. No formula covers every shape, so AS_AUTO tries it out (trial.h). The life is the
// first of 1, 2, 4 ... s after which under half a percent of them land on the paper or a part.
#pragma once

#include "sim/cans/can.h"

// The life of a can that is about to join `sim`. `before` is the scene that is being edited, or
// NULL: a can that flies like one of its cans, or like one that `sim` has, is not tried again.
bool as_life_for(const AsSim *sim, const AsSim *before, const AsCanDef *can, AsLife *life,
                 AsError *error);

// Keeps the lives of the cans that an edit takes away, so that undoing it needs no trial. A reset
// undoes the steering of a can, and the next episode steers it again.
void as_life_keep_former(AsSim *sim, const AsSim *before);
