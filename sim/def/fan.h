// Which way a flat fan lies. All vectors are units, in the model's frame, where y is the paper's
// up.
//
// Aimed at a wall, a fan is upright. That rule means nothing for an aim straight up or down, and
// near one it would spin the fan round. So a can that starts with a steep aim has its fan along z,
// and a moving can carries its fan through steep aims without twisting it.
#pragma once

#include "sim/base/vector.h"

// The long axis of a fan that has not been rolled or carried.
AsVector as_fan_at_rest(AsVector aim);

// The long axis after the aim has turned the short way from `from` to `to`.
AsVector as_fan_carried(AsVector axis, AsVector from, AsVector to);

// Turned anticlockwise, as seen from behind the can.
AsVector as_fan_rolled(AsVector axis, AsVector aim, double roll_deg);
