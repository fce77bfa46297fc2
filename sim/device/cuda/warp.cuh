// Working as a warp: the 32 threads, called lanes, that a GPU runs in step.
#pragma once

#include "sim/base/maths.h"

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr unsigned warps_per_block = 4;
constexpr unsigned threads_per_block = warps_per_block * warp_size;

// The shared memory of a multiprocessor of the architecture that is being compiled for, as in the
// toolkit's cuda_occupancy.h.
#if __CUDA_ARCH__ == 750
constexpr size_t shared_kib = 64;
#elif __CUDA_ARCH__ < 800
constexpr size_t shared_kib = 96;
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 870
constexpr size_t shared_kib = 164;
#elif __CUDA_ARCH__ < 900 || __CUDA_ARCH__ >= 1200
constexpr size_t shared_kib = 100;
#else
constexpr size_t shared_kib = 228;
#endif

// For __launch_bounds__: 8 blocks to a multiprocessor, or as many as its shared memory holds.
// Asking for more than can run would only take registers away. The driver adds up to 1 KiB to each
// block.
constexpr unsigned blocks_that_fit(size_t shared_bytes_of_warp, unsigned most = 8) {
    const size_t blocks = shared_kib * 1024 / (warps_per_block * shared_bytes_of_warp + 1024);
    return blocks < most ? (unsigned)blocks : most;
}

static inline unsigned blocks_for_warps(unsigned warps) {
    return (warps + warps_per_block - 1) / warps_per_block;
}

static __device__ __forceinline__ unsigned lane_number() {
    return threadIdx.x % warp_size;
}

// The shuffle tells the compiler that the number is the same in every lane.
static __device__ __forceinline__ unsigned warp_in_block() {
    return __shfl_sync(all_lanes, threadIdx.x / warp_size, 0);
}

static __device__ __forceinline__ unsigned warp_number() {
    return blockIdx.x * warps_per_block + warp_in_block();
}

static __device__ __forceinline__ bool is_among(unsigned lanes) {
    return (lanes >> lane_number() & 1) != 0;
}

// How many of `lanes` come before this one.
static __device__ __forceinline__ unsigned rank_among(unsigned lanes) {
#ifdef __CUDA_ARCH__
    unsigned before;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(before));
#else // for tests/warps
    const unsigned before = (1U << lane_number()) - 1;
#endif
    return __popc(lanes & before);
}

template <typename Record>
static __device__ __forceinline__ void copy_by_words(Record &to, const Record &from) {
    for (unsigned word = lane_number(); word < sizeof(Record) / 4; word += warp_size) {
        reinterpret_cast<uint32_t *>(&to)[word] = reinterpret_cast<const uint32_t *>(&from)[word];
    }
}

// Takes a run of numbers from a counter, one for each of `takers`, with one atomic. Only the first
// taker gets the answer, and nothing waits for it until first_of_run.
static __device__ __forceinline__ uint32_t ask_for_run(uint32_t *counter, unsigned takers) {
    const unsigned rank = rank_among(takers);
    __builtin_assume(__isGlobal(counter));
    uint32_t answer = 0;
    if (is_among(takers) && rank == 0) {
        // The offset is 0. Seeing one address for the whole warp, the compiler would combine the
        // lanes' atomics itself, and wait for the answer to share it out.
        answer = atomicAdd(counter + __popc(takers & (1U << lane_number())) - 1, __popc(takers));
    }
    return answer;
}

static __device__ __forceinline__ uint32_t first_of_run(uint32_t answer, unsigned takers) {
    return __shfl_sync(all_lanes, answer, __ffs(takers) - 1);
}

// The first lane gets it.
static __device__ __forceinline__ uint32_t sum_over_warp(uint32_t part) {
#if __CUDA_ARCH__ >= 800
    part = __reduce_add_sync(all_lanes, part);
#else
    for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
        part += __shfl_down_sync(all_lanes, part, distance);
    }
#endif
    return part;
}

static __device__ __forceinline__ void add_over_warp(uint32_t *total, uint32_t part) {
    const uint32_t sum = sum_over_warp(part);
    if (lane_number() == 0 && sum != 0) {
        atomicAdd(total, sum);
    }
}
