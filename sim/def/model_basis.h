// The frame in which particles and parts are kept. They are floats, which are exact only near
// their origin, so that origin follows the scene wherever it is put in the world.
#pragma once

#include "sim/base/vector.h"

// Spray has the paper's axes, with z away from the wall. Classic has the world's. In a spray scene
// with a paper and no parts, the origin is the paper's middle: the wall is then at z = 0.
AsBasis as_model_basis(const AsSimDef *def);
