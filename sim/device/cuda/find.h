// Whether this machine has a GPU that this build can use, and if not, what the user can do.
#ifndef AS_CUDA_FIND_H
#define AS_CUDA_FIND_H

#include "sim/device/cuda/check.h"

bool as_cuda_find_gpu(int *ordinal, struct cudaDeviceProp *properties, AsError *error);

#endif
