// Every CUDA call goes through AS_CUDA, which turns a failure into an AsError that names it.
#pragma once

#include "sim/device/driver.h"

#include <cuda_runtime_api.h>

#define AS_CUDA(call, error) as_cuda_check((call), #call, __FILE__, __LINE__, (error))

// After a fork, every call of the child gives cudaErrorInitializationError.
#define AS_FORK_ADVICE                                                                             \
    "most likely this process is a fork of one that had used the GPU, so spawn it, or fork sooner"

bool as_cuda_check(cudaError_t result, const char *call, const char *file, int line,
                   AsError *error);

extern const AsMemoryDriver as_cuda_memory;
