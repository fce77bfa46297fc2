#include "sim/device/device.h"

#include "sim/base/error.h"
#include "sim/base/host.h"
#include "sim/device/driver.h"
#include "sim/device/stopwatch.h"

#include <stdio.h>
#include <stdlib.h>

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

static bool open_driver(AsDevice *device, const AsSimDef *def, AsError *error) {
    const AsSimd widest = widest_simd();
    *device = (AsDevice){.stopwatch = device->stopwatch,
                         .memory = def->memory,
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

bool as_device_open(AsDevice *device, const AsSimDef *def, AsError *error) {
    *device = (AsDevice){.stopwatch = calloc(1, sizeof(AsStopwatch))};
    return device->stopwatch ? open_driver(device, def, error)
                             : as_fail(error, AS_FAILED, "out of memory");
}

AsDeviceVisit as_device_enter(const AsDevice *device) {
    return (AsDeviceVisit){device, device->driver->make_current(device->ordinal)};
}

void as_device_leave(const AsDeviceVisit *visit) {
    if (visit->callers_ordinal != visit->device->ordinal) {
        (void)visit->device->driver->make_current(visit->callers_ordinal);
    }
}

void as_device_close(AsDevice *device) {
    if (device->driver) {
        AS_ON_DEVICE(device);
        device->driver->close(device);
    }
    free(device->stopwatch);
}

bool as_device_check_launch(const AsDevice *device, const char *kernel, AsError *error) {
    return device->driver->check_launch(kernel, error);
}

bool as_device_wait(const AsDevice *device, AsError *error) {
    AS_ON_DEVICE(device);
    AsStopwatch *watch = device->stopwatch;
    bool done = device->driver->wait(device, error);
    for (; done && watch->marks_read + 1 < watch->marks_set; watch->marks_read++) {
        const int mark = (int)(watch->marks_read % AS_STOPWATCH_MARKS);
        done = device->driver->add_time(watch, mark, (mark + 1) % AS_STOPWATCH_MARKS,
                                        &watch->stage_s[watch->stages[mark]], error);
    }
    return done;
}

bool as_begin_stage(const AsDevice *device, AsStage stage, AsError *error) {
    AsStopwatch *watch = device->stopwatch;
    if (watch->marks_set > 0 &&
        watch->stages[(watch->marks_set - 1) % AS_STOPWATCH_MARKS] == stage) {
        return true;
    }
    AS_ON_DEVICE(device);
    const bool is_full = watch->marks_set - watch->marks_read == AS_STOPWATCH_MARKS;
    const int mark = (int)(watch->marks_set % AS_STOPWATCH_MARKS);
    if ((is_full && !as_device_wait(device, error)) ||
        !device->driver->set_mark(device, mark, error)) {
        return false;
    }
    watch->stages[mark] = stage;
    watch->marks_set++;
    return true;
}

bool as_device_free_bytes(const AsDevice *device, uint64_t *bytes, AsError *error) {
    AS_ON_DEVICE(device);
    return device->driver->free_bytes(device, bytes, error);
}
