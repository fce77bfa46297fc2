#include "sim/air/passes.h"

#define MOST_SHARERS 15 // two layers each

// Threads share a box, and wait for each other twice a step, unless each can have boxes of its own.
void as_cpu_air(const AsDevice *device, const AsAirSolve *solve) {
    AsBoxWork *const solve_box = AS_PICK_SIMD(device->simd, as_solve_box);
    const uint32_t unshared = solve->count - solve->count % (uint32_t)device->threads;
#pragma omp parallel for num_threads(device->threads) schedule(dynamic) if (unshared > 0)
    for (uint32_t i = 0; i < unshared; i++) {
#pragma omp parallel num_threads(1)
        solve_box(solve, &solve->problems[i]);
    }
    for (uint32_t i = unshared; i < solve->count; i++) {
#pragma omp parallel num_threads(device->threads < MOST_SHARERS ? device->threads : MOST_SHARERS)
        solve_box(solve, &solve->problems[i]);
    }
}

bool as_launch_on_air(const AsDevice *device, const AsAirSolve *solve, AsError *error) {
    return AS_LAUNCH(device, "solve_air", as_cpu_air(device, solve),
                     as_cuda_air(device->stream, *solve), error);
}
