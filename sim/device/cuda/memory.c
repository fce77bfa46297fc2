// Buffers on a GPU. In managed memory, a buffer that the host uses has one address for both sides,
// and sending or fetching it is a prefetch. In device memory it has a twin on the host, and they
// are copies. A picture has a twin in both: one large copy beats migrating its pages there and
// back.
//
// A page that is touched on the side where it is not costs a fault, so every page is prefetched to
// each side before that side uses it. docs/unified-memory.md goes through a frame.
#include "sim/device/cuda/check.h"
#include "sim/device/cuda/hints.h"
#include "sim/device/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_allocation(const AsDevice *device, cudaError_t result, const char *call,
                             size_t bytes, AsError *error) {
    return as_cuda_check(result, call, __FILE__, __LINE__, error) ||
           (result == cudaErrorMemoryAllocation && as_out_of_memory(device, bytes, error));
}

// Without concurrent access, as under WSL2, managed and pinned memory can run out at a gigabyte
// while most of the card is free. If so, this clears the error, for another kind to be tried.
static bool ran_out_early(const AsDevice *device, cudaError_t result) {
    if (result != cudaErrorMemoryAllocation || device->concurrent_access) {
        return false;
    }
    (void)cudaGetLastError();
    return true;
}

static bool is_shared(const AsBuffer *buffer) {
    return buffer->host == buffer->device;
}

static bool is_written_by_host(const AsBuffer *buffer) {
    return buffer->role == AS_BUFFER_CONSTANT || buffer->role == AS_BUFFER_TABLE;
}

static void prefetch(const AsDevice *device, const AsBuffer *buffer, size_t bytes, int ordinal) {
    if (AEROSOL_MANAGED_MEMORY && device->concurrent_access) {
        as_prefetch(buffer->device, bytes, ordinal, device->stream);
    }
}

static void advise(const AsDevice *device, const AsBuffer *buffer, enum cudaMemoryAdvise advice) {
    if (AEROSOL_MANAGED_MEMORY && device->concurrent_access) {
        as_advise(buffer->device, buffer->bytes, advice, device->ordinal);
    }
}

static bool allocate_in_device_memory(const AsDevice *device, AsBuffer *buffer, AsError *error) {
    return check_allocation(device, cudaMalloc(&buffer->device, buffer->bytes), "cudaMalloc",
                            buffer->bytes, error);
}

#if AEROSOL_MANAGED_MEMORY
// For this buffer and all later ones. Earlier ones stay as they are.
static bool turn_to_device_memory(AsDevice *device, AsBuffer *buffer, AsError *error) {
    if (!allocate_in_device_memory(device, buffer, error)) {
        return false;
    }
    device->memory = AS_MEMORY_DEVICE;
    (void)snprintf(device->reason, sizeof device->reason,
                   "managed memory ran out with room left on the GPU, as it can under WSL2, so "
                   "device memory is used");
    return true;
}

// Without concurrent access, any kernel bars the host from all managed memory that is attached to
// the whole GPU, another simulation's too. Attached to a stream, only that stream's work does.
static bool allocate_managed(AsDevice *device, AsBuffer *buffer, AsError *error) {
    const cudaError_t result = cudaMallocManaged(&buffer->device, buffer->bytes, cudaMemAttachHost);
    if (ran_out_early(device, result)) {
        return turn_to_device_memory(device, buffer, error);
    }
    if (!check_allocation(device, result, "cudaMallocManaged", buffer->bytes, error)) {
        return false;
    }
    if (buffer->role == AS_BUFFER_RESIDENT || buffer->role == AS_BUFFER_PICTURE) {
        advise(device, buffer, cudaMemAdviseSetPreferredLocation);
    } else {
        buffer->host = buffer->device;
    }
    if (!AS_CUDA(cudaStreamAttachMemAsync(device->stream, buffer->device, 0, cudaMemAttachSingle),
                 error)) {
        return false;
    }
    prefetch(device, buffer, buffer->bytes, device->ordinal);
    return true;
}
#endif

static bool allocate_on_gpu(AsDevice *device, AsBuffer *buffer, AsError *error) {
#if AEROSOL_MANAGED_MEMORY
    if (device->memory == AS_MEMORY_MANAGED) {
        return allocate_managed(device, buffer, error);
    }
#endif
    return allocate_in_device_memory(device, buffer, error);
}

// Copies are fastest to and from pinned memory, but ordinary memory serves too.
static bool allocate_twin(const AsDevice *device, AsBuffer *buffer, AsError *error) {
    const cudaError_t result = cudaMallocHost(&buffer->host, buffer->bytes);
    if (ran_out_early(device, result)) {
        buffer->host = calloc(1, buffer->bytes);
        return buffer->host || as_out_of_memory(device, buffer->bytes, error);
    }
    if (!check_allocation(device, result, "cudaMallocHost", buffer->bytes, error)) {
        return false;
    }
    buffer->is_pinned = true;
    memset(buffer->host, 0, buffer->bytes);
    return true;
}

static bool copy(const AsDevice *device, void *to, const void *from, size_t bytes, AsError *error) {
    return AS_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device->stream), error);
}

static bool send(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    if (!is_shared(buffer)) {
        return copy(device, buffer->device, buffer->host, bytes, error);
    }
    // Both sides then keep a copy, and a write faults to discard the other: only for what stays.
    if (buffer->role == AS_BUFFER_CONSTANT) {
        advise(device, buffer, cudaMemAdviseSetReadMostly);
    }
    prefetch(device, buffer, bytes, device->ordinal);
    return true;
}

static bool fetch(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    if (is_shared(buffer)) {
        prefetch(device, buffer, bytes, cudaCpuDeviceId);
        return true;
    }
    return is_written_by_host(buffer) || // and so its twin is up to date
           copy(device, buffer->host, buffer->device, bytes, error);
}

static bool zero(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    if (is_shared(buffer)) {
        prefetch(device, buffer, bytes, device->ordinal);
    }
    return AS_CUDA(cudaMemsetAsync(buffer->device, 0, bytes, device->stream), error);
}

static bool allocate(AsDevice *device, AsBuffer *buffer, AsError *error) {
    if (!allocate_on_gpu(device, buffer, error) ||
        !AS_CUDA(cudaMemsetAsync(buffer->device, 0, buffer->bytes, device->stream), error) ||
        (is_written_by_host(buffer) && !fetch(device, buffer, buffer->bytes, error)) ||
        !as_device_wait(device, error)) {
        return false;
    }
    return buffer->role == AS_BUFFER_RESIDENT || is_shared(buffer) ||
           allocate_twin(device, buffer, error);
}

// These fail only after a fault that was reported, and then there is nothing more to do.
static void release(const AsBuffer *buffer) {
    if (buffer->is_pinned) {
        (void)cudaFreeHost(buffer->host);
    } else if (!is_shared(buffer)) {
        free(buffer->host);
    }
    (void)cudaFree(buffer->device);
}

const AsMemoryDriver as_cuda_memory = {allocate, release, send, fetch, zero, copy};
