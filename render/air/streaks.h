// The air as streaks: tracers that drift with it, each with a trail of where it has been.
//
// A jet would cross its own length in a frame or two, so tracers do not move at the air's speed.
// Their stride grows with its logarithm, as their colour does. A jet's tracers travel with its can,
// so that they draw the shape of the flow and not the can's path.
#pragma once

#include "render/air/easel.h"
#include "render/air/obstacles.h"

typedef struct AsStreaks AsStreaks;

AsStreaks *as_streaks_create(void); // NULL for want of memory; free it

// Moves them on, unless the simulation is where it was at the last call.
bool as_streaks_follow(AsStreaks *streaks, AsSim *sim, const AsObstacles *obstacles,
                       AsError *error);
void as_streaks_draw(const AsStreaks *streaks, const AsEasel *easel);
