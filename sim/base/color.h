// sRGB bytes to linear light and back, on the host.
#pragma once

#include "sim/base/maths.h"
#include "sim/sim.h"

AsVec3 as_color_to_linear(AsColor color);
AsColor as_color_from_linear(AsVec3 linear);
