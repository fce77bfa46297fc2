// As much of CUDA C++ as the tutorial's program uses, on the stand-in runtime. CMakeLists.txt
// rewrites its launch as launch(kernel, blocks, threads, shared_bytes, stream)(arguments).
#pragma once

extern "C" {
#include "tests/stand_in/runtime/internal.h"
}

#define __global__

static struct { int x; } blockIdx, blockDim, threadIdx;

template <typename Number> static void atomicAdd(Number *sum, Number amount) {
    *sum += amount;
}

template <typename... Arguments>
static auto launch(void (*kernel)(Arguments...), int blocks, int threads, int,
                   cudaStream_t stream) {
    return [=](Arguments... arguments) {
        const auto grid = [=] {
            blockDim.x = threads;
            for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
                for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
                    kernel(arguments...);
                }
            }
        };
        const auto work = [](const void *copy) { (*static_cast<decltype(grid) *>(copy))(); };
        queue_work(stream, OWNER_KERNEL, work, &grid, sizeof grid);
    };
}

// The program paces itself for a reader. A test would only leave a core idle for seven seconds.
#include <time.h>
#define clock_nanosleep(clock, flags, deadline, left) (void)(deadline)
