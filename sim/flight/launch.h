// The passes that a back end provides. Both back ends take the same views of the same buffers.
#pragma once

#include "sim/device/device.h"
#include "sim/flight/views.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum AsParticlePass {
    AS_PASS_FLY_PARCELS, // emits, flies, lands and draws; survivors go from `from` to `to`
    AS_PASS_FLY_POINTS,  // the same, in place
    AS_PASS_PACK_POINTS, // from `from` to `to`, without the empty slots
    AS_PASS_DRAW,
} AsParticlePass;

typedef enum AsPaperPass {
    AS_PASS_BLANK,
    AS_PASS_COAT,
    AS_PASS_RESTORE // each texel of the log to what lay under its layer
} AsPaperPass;

// These queue a pass on the device's back end, and check the launch.
bool as_launch_on_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight,
                            AsError *error);
bool as_launch_on_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating,
                        AsError *error);

#define AS_CPU_TILE_SIZE 256
void as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight);
void as_cpu_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating);

int as_cuda_probe_kernels(void); // a cudaError_t: whether the build has code for this GPU
void as_cuda_particles(void *stream, AsParticlePass pass, AsFlight flight);
void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating);

#ifdef __cplusplus
}
#endif
