// Keeps each can's air up with the can, from frame to frame.
#pragma once

#include "sim/world/state.h"

static inline int as_boxes_needed(const AsSim *sim) {
    return sim->def.air.model == AS_AIR_SOLVED ? sim->can_count : 0;
}

// After the frame's births, and before its flight.
bool as_move_air(AsSim *sim, AsError *error);

// Spray has only the closed form once its can has taken its box elsewhere.
bool as_is_in_box(const AsSim *sim, const AsCan *can, const AsCohort *cohort);
