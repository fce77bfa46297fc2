#include "sim/device/device.h"

#include "sim/base/error.h"
#include "sim/base/host.h"
#include "sim/device/driver.h"

#include <stdio.h>

static AsSimd widest_simd(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
        return AS_SIMD_AVX512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("fma")) {
        return AS_SIMD_AVX2;
    }
#endif
    return AS_SIMD_PORTABLE;
}

#if !AEROSOL_HAS_CUDA
bool as_cuda_open(AsDevice *device, bool may_change_memory, AsError *error) {
    (void)device, (void)may_change_memory;
    return as_fail(error, AS_FAILED, "this build has no CUDA back end");
}
#endif

bool as_device_open(AsDevice *device, const AsSimDef *def, AsError *error) {
    const AsSimd widest = widest_simd();
    *device = (AsDevice){.memory = def->memory,
                         .simd = def->simd == AS_SIMD_AUTO ? widest : def->simd,
                         .threads = def->threads ? def->threads : as_host_threads()};
    if (device->simd > widest) {
        return as_refuse(error, "simulation", AS_NO_CAN, "simd",
                         "this processor lacks that instruction set; use auto");
    }
    if (def->backend == AS_BACKEND_CPU) {
        return as_cpu_open(device, error);
    }

    const bool choosing = def->backend == AS_BACKEND_AUTO;
    AsError no_gpu;
    if (as_cuda_open(device, choosing, &no_gpu)) {
        return true;
    }
    if (!choosing) {
        return as_refuse(error, "simulation", AS_NO_CAN, "backend",
                         "cannot use CUDA: %s; backend = cpu or auto runs without it",
                         no_gpu.message);
    }
    (void)snprintf(device->reason, sizeof device->reason, "%.250s", no_gpu.message);
    return as_cpu_open(device, error);
}

void as_device_close(AsDevice *device) {
    if (device->driver) {
        device->driver->close(device);
    }
}

bool as_device_check_launch(const AsDevice *device, const char *kernel, AsError *error) {
    return device->driver->check_launch(kernel, error);
}

bool as_device_wait(const AsDevice *device, AsError *error) {
    return device->driver->wait(device, error);
}

bool as_device_free_bytes(const AsDevice *device, uint64_t *bytes, AsError *error) {
    return device->driver->free_bytes(device, bytes, error);
}
