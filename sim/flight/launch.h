// The passes over the particles. Both back ends take the same views of the same buffers.
#pragma once

#include "sim/device/device.h"
#include "sim/flight/views.h"

typedef enum AsParticlePass {
    AS_PASS_FLY_PARCELS, // emits, flies, lands and draws; survivors go from `from` to `to`
    AS_PASS_FLY_POINTS,  // the same, in place
    AS_PASS_PACK_POINTS, // from `from` to `to`, without the empty slots
    AS_PASS_DRAW,
} AsParticlePass;

bool as_launch_on_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight,
                            AsError *error);

#define AS_CPU_TILE_SIZE 256
void as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight);
AS_KERNEL_LAUNCHER void as_cuda_particles(void *stream, AsParticlePass pass, AsFlight flight);
