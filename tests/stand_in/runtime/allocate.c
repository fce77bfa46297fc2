// Allocating and freeing.
#include "tests/stand_in/runtime/internal.h"

static uint64_t bytes_left(void) {
    return machine.setup.capacity - allocated_bytes(MEMORY_DEVICE) -
           allocated_bytes(MEMORY_MANAGED);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    const cudaError_t error = begin_call_on_gpu();
    if (!error) {
        // An integrated GPU's figure leaves out the page cache, and that has filled the memory.
        *free = machine.setup.profile == STAND_IN_INTEGRATED ? 0 : bytes_left();
        *total = machine.setup.capacity;
    }
    return error;
}

static bool can_map(size_t bytes) {
    const uint64_t mapped = allocated_bytes(MEMORY_MANAGED) + allocated_bytes(MEMORY_PINNED);
    return machine.setup.mappable == 0 || mapped + bytes <= machine.setup.mappable;
}

static cudaError_t allocate(void **address, size_t bytes, MemoryKind kind) {
    const cudaError_t error = begin_call_on_gpu();
    if (error) {
        return error;
    }
    if (work_is_queued()) {
        breach("an allocation while work is queued");
    }
    if (bytes == 0) {
        return raise_error(cudaErrorInvalidValue);
    }
    if (kind == MEMORY_MANAGED && machine.setup.profile == STAND_IN_UNMANAGED) {
        return raise_error(cudaErrorNotSupported);
    }
    const bool fits = kind == MEMORY_PINNED || bytes <= bytes_left();
    if (!fits && kind == MEMORY_MANAGED && machine.setup.profile == STAND_IN_CONCURRENT) {
        breach("managed memory is oversubscribed"); // a card would accept it, and thrash
    }
    if (count_event(STAND_IN_ALLOCATION, NULL) == machine.setup.failing_allocation || !fits ||
        (kind != MEMORY_DEVICE && !can_map(bytes))) {
        return raise_error(cudaErrorMemoryAllocation);
    }
    *address = allocation_map(kind, bytes)->start;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    return allocate(devPtr, size, MEMORY_DEVICE);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
        return raise_error(cudaErrorInvalidValue);
    }
    const cudaError_t error = allocate(devPtr, size, MEMORY_MANAGED);
    if (!error) {
        allocation_near(*devPtr)->is_global = flags == cudaMemAttachGlobal;
    }
    return error;
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    return allocate(ptr, size, MEMORY_PINNED);
}

// After a fault this fails as on a card, but the attempt counts: it is all that a program can do.
static cudaError_t release(const void *address, bool pinned) {
    const cudaError_t error = begin_call_on_gpu();
    if (!address || machine.is_forked) {
        return error;
    }
    if (work_is_queued()) {
        breach("a free while work is queued");
    }
    Allocation *allocation = allocation_near(address);
    if (!allocation) {
        breach("a double free, or a free of a host pointer");
    }
    if (allocation->start != address) {
        breach("a free of the inside of an allocation");
    }
    if ((allocation->kind == MEMORY_PINNED) != pinned) {
        breach("a free with the wrong function");
    }
    count_event(STAND_IN_FREE, NULL);
    allocation_unmap(allocation);
    return error;
}

cudaError_t cudaFree(void *devPtr) {
    return release(devPtr, false);
}

cudaError_t cudaFreeHost(void *ptr) {
    return release(ptr, true);
}
