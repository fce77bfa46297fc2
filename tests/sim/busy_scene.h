// Three moving cans whose paint overlaps, with wind, misses, expiry and one pool that overflows.
#pragma once

#include "sim/sim.h"

#define BUSY_CANS 3

AsSim *busy_scene_create(AsSimDef def, double rate);
