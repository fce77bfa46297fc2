// The solver's passes over the boxes, on either back end.
#pragma once

#include "sim/air/views.h"
#include "sim/device/device.h"

// Surveys the boxes that have changed, takes the steps, and publishes the nodes.
bool as_launch_on_air(const AsDevice *device, const AsAirSolve *solve, AsError *error);

void as_cpu_air(const AsDevice *device, const AsAirSolve *solve);
AS_KERNEL_LAUNCHER void as_cuda_air(void *stream, AsAirSolve solve);

// Every thread of a team calls these.
typedef void AsBoxWork(const AsAirSolve *solve, const AsAirProblem *problem);
AsBoxWork as_solve_box_portable, as_solve_box_avx2, as_solve_box_avx512;
#ifdef AS_SIMD_NAME
void AS_FOR_SIMD(as_take_air_step)(const AsAirProblem *problem, float *planes, uint32_t step);
#endif
