// Whether this machine has a GPU that this build can use, and if not, what the user can do.
#pragma once

#include "sim/device/cuda/check.h"

bool as_cuda_find_gpu(int *ordinal, struct cudaDeviceProp *properties, AsError *error);
