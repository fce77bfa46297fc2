// The processor that runs the kernels: a CUDA device with its stream, or the CPU.
#pragma once

#include "sim/device/types.h"

bool as_device_open(AsDevice *device, const AsSimDef *def, AsError *error);
void as_device_close(AsDevice *device);

// CUDA's calls go to the calling thread's current GPU. That may not be a simulation's, if it was
// created on another thread or its user has chosen another since. So whatever calls a driver starts
// with AS_ON_DEVICE, which holds to the end of its block, and then leaves the thread as it was.
typedef struct AsDeviceVisit {
    const AsDevice *device;
    int callers_ordinal;
} AsDeviceVisit;

AsDeviceVisit as_device_enter(const AsDevice *device);
void as_device_leave(const AsDeviceVisit *visit);

#define AS_ON_DEVICE(device)                                                                       \
    __attribute__((cleanup(as_device_leave), unused)) const AsDeviceVisit visit =                  \
        as_device_enter(device)

// Queues a pass with one of its two calls, and checks the launch. Each subject declares its own
// pair.
#if AEROSOL_HAS_CUDA
#define AS_LAUNCH(device, kernel, on_cpu, on_cuda, error)                                          \
    __extension__({                                                                                \
        AS_ON_DEVICE(device);                                                                      \
        (device)->backend == AS_BACKEND_CUDA ? (on_cuda) : (on_cpu);                               \
        as_device_check_launch(device, kernel, error);                                             \
    })
#else
#define AS_LAUNCH(device, kernel, on_cpu, on_cuda, error)                                          \
    (on_cpu, as_device_check_launch(device, kernel, error))
#endif
bool as_device_check_launch(const AsDevice *device, const char *kernel, AsError *error);

// Waits for all queued work. The host may touch no buffer between queueing work and this.
bool as_device_wait(const AsDevice *device, AsError *error);

bool as_device_free_bytes(const AsDevice *device, uint64_t *bytes, AsError *error);

// A source compiled once for each instruction set names what it exports with AS_FOR_SIMD(name);
// its caller picks name_portable, name_avx2 or name_avx512 with AS_PICK_SIMD(simd, name).
#define AS_PASTE_EXPANDED(name, suffix) name##_##suffix
#define AS_PASTE(name, suffix) AS_PASTE_EXPANDED(name, suffix)
#define AS_FOR_SIMD(name) AS_PASTE(name, AS_SIMD_NAME)
#ifdef __x86_64__
#define AS_PICK_SIMD(simd, name)                                                                   \
    ((simd) == AS_SIMD_AVX512 ? name##_avx512                                                      \
                              : ((simd) == AS_SIMD_AVX2 ? name##_avx2 : name##_portable))
#else
#define AS_PICK_SIMD(simd, name) name##_portable
#endif
