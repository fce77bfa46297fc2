#include "tests/warps/kernels.h"

#include "tests/warps/warp.h"

#include <algorithm>

// As much of CUDA C++ as the kernels use.
#define __device__
#define __global__
#define __forceinline__ inline
#define __shared__ static
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
#define __builtin_assume(fact)
#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __syncwarp() warp_exchange(0, __LINE__)
#define __ballot_sync(lanes, vote) ballot(warp_exchange(vote, __LINE__))
#define __shfl_sync(lanes, value, from) shuffle(value, from, __LINE__)
#define __shfl_down_sync(lanes, value, by)                                                         \
    warp_exchange(value, __LINE__)[warp_lane() + (warp_lane() + (by) < WARP_LANES ? (by) : 0)]
#define atomicAdd as_atomic_add
#define threadIdx (Index{first_thread + warp_lane()})

using std::max;
using std::min;

struct Index {
    unsigned x;
};

struct uint4 {
    uint32_t x, y, z, w;
};

static Index blockIdx, gridDim;
static unsigned first_thread;

static uint4 make_uint4(uint32_t x, uint32_t y, uint32_t z, uint32_t w) {
    return {x, y, z, w};
}

static void __stcs(uint4 *to, uint4 value) {
    *to = value;
}

static uint4 __ldcs(const uint4 *from) {
    return *from;
}

static void atomicMin(unsigned long long *least, unsigned long long value) {
    *least = min(*least, value);
}

static unsigned ballot(const uint32_t *votes) {
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        lanes |= (votes[lane] != 0 ? 1U : 0U) << lane;
    }
    return lanes;
}

template <typename Word> static Word shuffle(Word value, unsigned from, int line) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&value, &warp_exchange(bits, line)[from % WARP_LANES], sizeof bits);
    return value;
}

#include "sim/flight/cuda/fly_parcels.cuh"
#include "sim/flight/cuda/fly_points.cuh"

static void (*kernel)(AsFlight);

void fly_on_warps(AsParticlePass pass, const AsFlight *flight) {
    kernel = pass == AS_PASS_FLY_POINTS ? fly_points : fly_parcels_for(*flight);
    gridDim.x = blocks_for_warps(flight->tiles);
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
        for (first_thread = 0; first_thread < threads_per_block; first_thread += WARP_LANES) {
            warp_run([](const void *view) { kernel(*static_cast<const AsFlight *>(view)); },
                     flight);
        }
    }
}
