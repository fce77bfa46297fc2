// The product's flight kernels, compiled for the CPU and run a warp at a time.
#pragma once

#include "sim/flight/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

// For AS_PASS_FLY_PARCELS and AS_PASS_FLY_POINTS.
void fly_on_warps(AsParticlePass pass, const AsFlight *flight);

#ifdef __cplusplus
}
#endif
