#include "sim/device/cuda/find.h"

#include "sim/base/error.h"

// Compute capability, times ten. The kernels need Volta's warps, and CUDA 13 starts at Turing.
#define OLDEST_CAPABILITY (CUDART_VERSION >= 13000 ? 75 : 70)

// A failure of the driver, or of the first call that starts the GPU.
static bool explain_start(cudaError_t result, const char *call, AsError *error) {
    switch (result) {
    case cudaErrorNoDevice:
        return as_fail(error, AS_FAILED, "the NVIDIA driver finds no GPU");
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver's library does not match its kernel module; after an "
                       "update of the driver, restart the machine");
    case cudaErrorInitializationError:
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver did not start (CUDA error %d); " AS_FORK_ADVICE
                       "; if not, check it with nvidia-smi",
                       (int)result);
    case cudaErrorSystemNotReady:
    case cudaErrorUnknown:
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver did not start (CUDA error %d); check it with nvidia-smi, "
                       "or restart the machine",
                       (int)result);
    case cudaErrorDevicesUnavailable:
        return as_fail(error, AS_FAILED, "another program has the GPU to itself");
    case cudaErrorMemoryAllocation:
        return as_fail(error, AS_FAILED,
                       "there is no memory to start the GPU; other programs may have filled it, or "
                       "ulimit -v is set");
    default:
        return as_cuda_check(result, call, __FILE__, __LINE__, error);
    }
}

static bool find_driver(AsError *error) {
    int count = 0; // a failed call leaves it unwritten
    const cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess) {
        return count > 0 || explain_start(cudaErrorNoDevice, "cudaGetDeviceCount", error);
    }
    (void)cudaGetLastError();
    int version = 0;
    if (result == cudaErrorStubLibrary ||
        (result == cudaErrorInsufficientDriver &&
         (cudaDriverGetVersion(&version) != cudaSuccess || version == 0))) {
        return as_fail(error, AS_FAILED, "no NVIDIA driver is installed");
    }
    if (result == cudaErrorInsufficientDriver) {
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver is for CUDA %d.%d and this build needs %d; update it",
                       version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
    }
    return explain_start(result, "cudaGetDeviceCount", error);
}

// A build holds machine code for some cards, and PTX, which the driver compiles for newer ones.
static bool load_kernels(const struct cudaDeviceProp *gpu, AsError *error) {
    const int capability = 10 * gpu->major + gpu->minor;
    if (capability < OLDEST_CAPABILITY) {
        return as_fail(error, AS_FAILED,
                       "%.64s is too old: it has compute capability %d.%d, and a build with CUDA "
                       "%d needs %d.%d",
                       gpu->name, gpu->major, gpu->minor, CUDART_VERSION / 1000,
                       OLDEST_CAPABILITY / 10, OLDEST_CAPABILITY % 10);
    }
    const cudaError_t result = (cudaError_t)as_cuda_probe_kernels();
    (void)cudaGetLastError();
    switch (result) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidKernelImage:
        return as_fail(error, AS_FAILED,
                       "this build has no code for %.64s; build it on this machine, or with "
                       "-DCMAKE_CUDA_ARCHITECTURES=%d",
                       gpu->name, capability);
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorInvalidPtx:
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver is too old to compile this build's kernels for %.64s; "
                       "update it to CUDA %d.%d, or build with -DCMAKE_CUDA_ARCHITECTURES=%d",
                       gpu->name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, capability);
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
        return as_fail(error, AS_FAILED,
                       "the NVIDIA driver's compiler is missing or turned off, and %.64s needs it; "
                       "build with -DCMAKE_CUDA_ARCHITECTURES=%d",
                       gpu->name, capability);
    default:
        return explain_start(result, "loading the kernels", error);
    }
}

bool as_cuda_find_gpu(int *ordinal, struct cudaDeviceProp *properties, AsError *error) {
    return find_driver(error) && AS_CUDA(cudaGetDevice(ordinal), error) &&
           AS_CUDA(cudaGetDeviceProperties(properties, *ordinal), error) &&
           load_kernels(properties, error);
}
