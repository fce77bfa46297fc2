// Hints for managed memory, in the forms of both CUDA 12 and CUDA 13.
// A hint changes only speed, so a refusal is ignored. It must still be cleared: it would linger in
// cudaGetLastError and fail the next launch check. A fault on the device cannot be cleared.
#pragma once

#include <cuda_runtime_api.h>

#if CUDART_VERSION >= 13000
static inline struct cudaMemLocation as_location(int ordinal) {
    return ordinal == cudaCpuDeviceId
               ? (struct cudaMemLocation){.type = cudaMemLocationTypeHost}
               : (struct cudaMemLocation){.type = cudaMemLocationTypeDevice, .id = ordinal};
}
#endif

// `ordinal` is a GPU's, or cudaCpuDeviceId for the host.
static inline void as_prefetch(const void *address, size_t bytes, int ordinal,
                               cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    const cudaError_t result =
        cudaMemPrefetchAsync(address, bytes, as_location(ordinal), 0, stream);
#else
    const cudaError_t result = cudaMemPrefetchAsync(address, bytes, ordinal, stream);
#endif
    if (result != cudaSuccess) {
        (void)cudaGetLastError();
    }
}

static inline void as_advise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                             int ordinal) {
#if CUDART_VERSION >= 13000
    const cudaError_t result = cudaMemAdvise(address, bytes, advice, as_location(ordinal));
#else
    const cudaError_t result = cudaMemAdvise(address, bytes, advice, ordinal);
#endif
    if (result != cudaSuccess) {
        (void)cudaGetLastError();
    }
}
