// What each back end supplies behind device.h and memory.h.
#pragma once

#include "sim/device/stopwatch.h"

typedef struct AsDriver {
    int (*make_current)(int ordinal); // for this thread; gives the one that was
    void (*close)(AsDevice *device);
    bool (*check_launch)(const char *kernel, AsError *error);
    bool (*wait)(const AsDevice *device, AsError *error);
    bool (*free_bytes)(const AsDevice *device, uint64_t *bytes, AsError *error);
    bool (*set_mark)(const AsDevice *device, int mark, AsError *error);
    bool (*add_time)(const AsStopwatch *watch, int from, int to, double *sum_s, AsError *error);
    const struct AsMemoryDriver *memory;
} AsDriver;

typedef struct AsMemoryDriver {
    // Gives a buffer that has a role and a size its addresses. Release it on failure too.
    bool (*allocate)(AsDevice *device, AsBuffer *buffer, AsError *error);
    void (*release)(const AsBuffer *buffer);
    bool (*send)(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);
    bool (*fetch)(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);
    bool (*zero)(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);
    bool (*copy)(const AsDevice *device, void *to, const void *from, size_t bytes, AsError *error);
} AsMemoryDriver;

bool as_cpu_open(AsDevice *device, AsError *error);
bool as_cuda_open(AsDevice *device, bool may_change_memory, AsError *error);

AS_KERNEL_LAUNCHER int
as_cuda_probe_kernels(void); // a cudaError_t: has the build code for this GPU?
bool as_out_of_memory(const AsDevice *device, size_t bytes, AsError *error);
