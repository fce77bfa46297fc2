// Learns what the GPU can do, and queues work on one stream.
#include "sim/base/error.h"
#include "sim/base/host.h"
#include "sim/device/cuda/find.h"

#include <stdio.h>
#include <string.h>

// The driver needs room of its own, and its figure for free memory is an estimate.
#define HEADROOM_BYTES ((size_t)64 << 20)

// What was queued before a failure still runs, and the caller may be about to free its buffers.
static void settle_after_failure(void) {
    (void)cudaDeviceSynchronize();
    (void)cudaGetLastError(); // or the next launch would get the blame
}

// What a user can do about an error that has nothing to do with the call that meets it.
static const char *advice_for(cudaError_t result) {
    return result == cudaErrorInitializationError ? "; " AS_FORK_ADVICE : "";
}

bool as_cuda_check(cudaError_t result, const char *call, const char *file, int line,
                   AsError *error) {
    if (result == cudaSuccess) {
        return true;
    }
    settle_after_failure();
    const char *slash = strrchr(file, '/');
    return as_fail(error, AS_FAILED, "CUDA error %d, %s, from %.*s at %s:%d%s", (int)result,
                   cudaGetErrorString(result), (int)strcspn(call, "("), call,
                   slash ? slash + 1 : file, line, advice_for(result));
}

// A failure here shows in the call that follows.
static int make_current(int ordinal) {
    int before = ordinal;
    if (cudaGetDevice(&before) == cudaSuccess && before != ordinal) {
        (void)cudaSetDevice(ordinal);
    }
    return before;
}

static void close_device(AsDevice *device) {
    for (int mark = 0; mark < AS_STOPWATCH_MARKS && device->stopwatch->marks[mark].event; mark++) {
        (void)cudaEventDestroy(device->stopwatch->marks[mark].event);
    }
    (void)cudaStreamDestroy(device->stream); // fails only after a fault that was reported
}

static bool check_launch(const char *kernel, AsError *error) {
    const cudaError_t result = cudaGetLastError();
    if (result == cudaSuccess) {
        return true;
    }
    settle_after_failure();
    return as_fail(error, AS_FAILED, "CUDA error %d, %s, launching the %s kernel%s", (int)result,
                   cudaGetErrorString(result), kernel, advice_for(result));
}

static bool wait_for_work(const AsDevice *device, AsError *error) {
    return AS_CUDA(cudaStreamSynchronize(device->stream), error);
}

static bool free_bytes(const AsDevice *device, uint64_t *bytes, AsError *error) {
    size_t available = 0;
    size_t total = 0;
    if (!AS_CUDA(cudaMemGetInfo(&available, &total), error)) {
        return false;
    }
    // Where the GPU shares the host's memory, CUDA's figure counts the page cache as used.
    if (device->integrated) {
        const uint64_t on_host = as_host_free_bytes();
        available = on_host < total ? on_host : total;
    }
    *bytes = available > HEADROOM_BYTES ? available - HEADROOM_BYTES : 0;
    return true;
}

static bool set_mark(const AsDevice *device, int mark, AsError *error) {
    cudaEvent_t event = device->stopwatch->marks[mark].event;
    if (!event && !AS_CUDA(cudaEventCreate(&event), error)) {
        return false;
    }
    device->stopwatch->marks[mark].event = event;
    return AS_CUDA(cudaEventRecord(event, device->stream), error);
}

static bool add_time(const AsStopwatch *watch, int from, int to, double *sum_s, AsError *error) {
    float ms = 0;
    const bool done =
        AS_CUDA(cudaEventElapsedTime(&ms, watch->marks[from].event, watch->marks[to].event), error);
    *sum_s += 1e-3 * ms;
    return done;
}

static bool read_flag(int ordinal, enum cudaDeviceAttr attribute, bool *flag, AsError *error) {
    int value = 0;
    const bool done = AS_CUDA(cudaDeviceGetAttribute(&value, attribute, ordinal), error);
    *flag = value != 0;
    return done;
}

bool as_cuda_open(AsDevice *device, bool may_change_memory, AsError *error) {
    static const AsDriver driver = {make_current, close_device, check_launch, wait_for_work,
                                    free_bytes,   set_mark,     add_time,     &as_cuda_memory};
    struct cudaDeviceProp properties;
    bool has_managed_memory = false;
    if (!as_cuda_find_gpu(&device->ordinal, &properties, error) ||
        !read_flag(device->ordinal, cudaDevAttrManagedMemory, &has_managed_memory, error) ||
        !read_flag(device->ordinal, cudaDevAttrConcurrentManagedAccess, &device->concurrent_access,
                   error) ||
        !read_flag(device->ordinal, cudaDevAttrIntegrated, &device->integrated, error)) {
        return false;
    }

    const char *reason = "a CUDA GPU was found";
    if (device->memory == AS_MEMORY_MANAGED && !has_managed_memory) {
        if (!may_change_memory) {
            return as_fail(error, AS_FAILED,
                           "%s has no managed memory, so it needs memory = device",
                           properties.name);
        }
        device->memory = AS_MEMORY_DEVICE;
        reason = "a CUDA GPU was found; it has no managed memory, so device memory is used";
    }
    cudaStream_t stream = NULL;
    if (!AS_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), error)) {
        return false;
    }
    device->stream = stream;
    device->driver = &driver;
    device->backend = AS_BACKEND_CUDA;
    (void)snprintf(device->name, sizeof device->name, "%s", properties.name);
    (void)snprintf(device->reason, sizeof device->reason, "%s", may_change_memory ? reason : "");
    return true;
}
