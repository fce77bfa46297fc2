// The driver and the device: what they say of themselves, and how errors linger.
#include "sim/device/driver.h"
#include "sim/flight/launch.h"
#include "tests/stand_in/runtime/internal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_CAPACITY ((uint64_t)4 << 30)

Machine machine = {.setup.capacity = DEFAULT_CAPACITY};

static _Thread_local int current_gpu;

// A child inherits neither the driver nor its memory.
static void lose_the_gpu(void) {
    machine.is_forked = machine.has_started;
    withdraw_all_pages();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    (void)pthread_atfork(NULL, NULL, lose_the_gpu);
}

void breach(const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)dprintf(STDERR_FILENO, "stand-in: %s\n", text);
    _exit(STAND_IN_BREACH_STATUS);
}

void stand_in_check_leaks(void) {
    const uint64_t bytes = allocated_bytes(MEMORY_DEVICE) + allocated_bytes(MEMORY_MANAGED) +
                           allocated_bytes(MEMORY_PINNED);
    if (bytes > 0 || machine.streams > 0) {
        breach("leaked %llu bytes and %d streams", (unsigned long long)bytes, machine.streams);
    }
}

void stand_in_start(StandInSetup setup) {
    stand_in_check_leaks();
    setup.capacity = setup.capacity ? setup.capacity : DEFAULT_CAPACITY;
    setup.capability = setup.capability ? setup.capability : 86;
    machine = (Machine){.setup = setup};
}

void stand_in_fail_allocation(uint64_t number) {
    machine.setup.failing_allocation = machine.counts.of[STAND_IN_ALLOCATION] + number;
}

uint64_t count_event(StandInEvent event, Allocation *allocation) {
    if (allocation) {
        allocation->counts.of[event]++;
    }
    return ++machine.counts.of[event];
}

StandInCounts stand_in_counts(void) {
    return machine.counts;
}

cudaError_t raise_error(cudaError_t error) {
    machine.last_error = error;
    return error;
}

static cudaError_t start_driver(void) {
    machine.has_started = true;
    if (machine.is_forked) {
        return raise_error(cudaErrorInitializationError);
    }
    switch (machine.setup.profile) {
    case STAND_IN_NO_DRIVER:
    case STAND_IN_OLD_DRIVER:
        return raise_error(cudaErrorInsufficientDriver);
    case STAND_IN_STUB_LIBRARY:
        return raise_error(cudaErrorStubLibrary);
    case STAND_IN_NO_DEVICE:
        return raise_error(cudaErrorNoDevice);
    default:
        return cudaSuccess;
    }
}

cudaError_t begin_call(void) {
    const cudaError_t error = start_driver();
    if (error) {
        return error;
    }
    if (work_is_queued() && count_event(STAND_IN_BUSY_CALL, NULL) == machine.setup.faulting_call) {
        machine.faulted = true;
        drop_queued_work();
    }
    return machine.faulted ? raise_error(cudaErrorIllegalAddress) : cudaSuccess;
}

cudaError_t begin_call_on_gpu(void) {
    const cudaError_t error = begin_call();
    machine.gpu_in_use = machine.streams > 0 ? machine.gpu_in_use : current_gpu;
    if (!error && current_gpu != machine.gpu_in_use) {
        breach("a call for GPU %d on a thread that is set to GPU %d", machine.gpu_in_use,
               current_gpu);
    }
    return error;
}

cudaError_t cudaGetLastError(void) {
    (void)begin_call(); // raises again what cannot be cleared
    const cudaError_t error = machine.last_error;
    machine.last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorInvalidConfiguration:
        return "invalid configuration argument";
    case cudaErrorIllegalAddress:
        return "an illegal memory access was encountered";
    default:
        return "an error of the stand-in";
    }
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    if (machine.setup.profile == STAND_IN_STUB_LIBRARY) {
        return raise_error(cudaErrorStubLibrary);
    }
    const int installed = machine.setup.profile == STAND_IN_OLD_DRIVER ? 11040 : CUDART_VERSION;
    *driverVersion = machine.setup.profile == STAND_IN_NO_DRIVER ? 0 : installed;
    return cudaSuccess;
}

static int gpu_count(void) {
    return machine.setup.has_second_gpu ? 2 : 1;
}

static cudaError_t answer(int *output, int value, int device) {
    const cudaError_t error = begin_call();
    if (error || device < 0 || device >= gpu_count()) {
        return raise_error(error ? error : cudaErrorInvalidDevice);
    }
    *output = value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    const cudaError_t error = (cudaError_t)machine.setup.driver_error;
    return error ? raise_error(error) : answer(count, gpu_count(), 0);
}

// It only reads the thread's choice, so it meets no fault.
cudaError_t cudaGetDevice(int *device) {
    const cudaError_t error = start_driver();
    if (!error) {
        *device = current_gpu;
    }
    return error;
}

cudaError_t cudaSetDevice(int device) {
    return answer(&current_gpu, device, device);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    int unused = 0;
    const cudaError_t error = answer(&unused, 0, device);
    if (!error) {
        *prop = (struct cudaDeviceProp){.name = "Stand-in GPU",
                                        .major = machine.setup.capability / 10,
                                        .minor = machine.setup.capability % 10};
    }
    return error;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    const StandInProfile profile = machine.setup.profile;
    switch (attr) {
    case cudaDevAttrManagedMemory:
        return answer(value, profile != STAND_IN_UNMANAGED, device);
    case cudaDevAttrConcurrentManagedAccess:
        return answer(value, profile == STAND_IN_CONCURRENT, device);
    case cudaDevAttrIntegrated:
        return answer(value, profile == STAND_IN_INTEGRATED, device);
    default:
        breach("attribute %d is not modelled", (int)attr);
    }
}

int as_cuda_probe_kernels(void) {
    const cudaError_t error = (cudaError_t)machine.setup.loading_error;
    return (int)(error ? raise_error(error) : begin_call());
}
