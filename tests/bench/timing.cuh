// What the benchmark's own kernels share.
#pragma once

#include "tests/bench/checks.h"

constexpr unsigned block_size = 256;

static void check(cudaError_t result) {
    require(result == cudaSuccess, cudaGetErrorString(result));
}

template <typename T> static T *allocate(size_t count) {
    T *address = nullptr;
    check(cudaMalloc(&address, count * sizeof(T)));
    check(cudaMemset(address, 0, count * sizeof(T)));
    check(cudaDeviceSynchronize());
    return address;
}

template <typename Work> static double time_ms(Work work) {
    const double begin_s = now_s();
    work();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    return 1e3 * (now_s() - begin_s);
}

static unsigned blocks_for(size_t threads) {
    return (unsigned)((threads + block_size - 1) / block_size);
}

static __device__ size_t thread_number() {
    return (size_t)blockIdx.x * block_size + threadIdx.x;
}
