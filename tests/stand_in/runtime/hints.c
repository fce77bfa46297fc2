// Prefetches and advice. The product ignores a refusal, so a malformed hint has to be a breach.
#include "tests/stand_in/runtime/internal.h"

static cudaError_t take_hint(const void *address, size_t bytes, int ordinal, StandInEvent event) {
    const cudaError_t error = begin_call_on_gpu();
    if (error) {
        return error;
    }
    count_event(STAND_IN_HINT, NULL);
    Allocation *allocation = allocation_holding("a hint", address, bytes);
    if (bytes == 0 || allocation->kind != MEMORY_MANAGED) {
        breach("a hint for no managed memory");
    }
    if (ordinal != machine.gpu_in_use && ordinal != cudaCpuDeviceId) {
        breach("a hint for a place that does not exist");
    }
    if (machine.setup.profile != STAND_IN_CONCURRENT || machine.setup.refuses_hints) {
        return raise_error(cudaErrorInvalidDevice);
    }
    count_event(event, allocation);
    allocation->read_mostly |= event == STAND_IN_READ_MOSTLY;
    return cudaSuccess;
}

typedef struct Prefetch {
    const char *address;
    size_t bytes;
    Side to;
} Prefetch;

static void migrate(const void *arguments) {
    const Prefetch *job = arguments;
    Allocation *allocation = allocation_holding("a prefetch", job->address, job->bytes);
    const size_t last = page_of(allocation, job->address + job->bytes - 1);
    for (size_t page = page_of(allocation, job->address); page <= last; page++) {
        migrate_page(allocation, page, job->to);
    }
}

static cudaError_t prefetch(const void *address, size_t bytes, int ordinal, cudaStream_t stream) {
    const bool is_to_gpu = ordinal != cudaCpuDeviceId;
    const cudaError_t error =
        take_hint(address, bytes, ordinal,
                  is_to_gpu ? STAND_IN_PREFETCH_TO_DEVICE : STAND_IN_PREFETCH_TO_HOST);
    if (!error) {
        const Prefetch job = {address, bytes, is_to_gpu ? SIDE_GPU : SIDE_HOST};
        queue_work(stream, OWNER_COPY, migrate, &job, sizeof job);
    }
    return error;
}

static cudaError_t advise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          int ordinal) {
    if (advice == cudaMemAdviseSetReadMostly) {
        return take_hint(address, bytes, ordinal, STAND_IN_READ_MOSTLY);
    }
    if (advice != cudaMemAdviseSetPreferredLocation || ordinal == cudaCpuDeviceId) {
        breach("advice %d for place %d is not modelled", (int)advice, ordinal);
    }
    return take_hint(address, bytes, ordinal, STAND_IN_PREFER_DEVICE);
}

#if CUDART_VERSION >= 13000
static int ordinal_of(struct cudaMemLocation location) {
    if (location.type == cudaMemLocationTypeHost) {
        return cudaCpuDeviceId;
    }
    if (location.type != cudaMemLocationTypeDevice || location.id < 0) {
        breach("a hint for a place that does not exist");
    }
    return location.id;
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    if (flags != 0) {
        breach("a prefetch with flags");
    }
    return prefetch(devPtr, count, ordinal_of(location), stream);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    return advise(devPtr, count, advice, ordinal_of(location));
}
#else
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice,
                                 cudaStream_t stream) {
    return prefetch(devPtr, count, dstDevice, stream);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          int device) {
    return advise(devPtr, count, advice, device);
}
#endif
