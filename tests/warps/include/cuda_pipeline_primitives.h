// Asynchronous copies, as late as CUDA allows them to be.
#pragma once

#include "tests/warps/warp.h"

#define __pipeline_memcpy_async warp_copy_later
#define __pipeline_commit warp_commit_copies
#define __pipeline_wait_prior warp_wait_for_copies
