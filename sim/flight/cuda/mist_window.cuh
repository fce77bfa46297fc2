// fly_points for a dense cloud that is drawn, where the L2 cache's atomics bind. One large block on
// each multiprocessor keeps the middle of the cloud's picture in shared memory, at a byte a pixel,
// and passes on only what overflows. The sums in the layers are the same.
#pragma once

#include "sim/flight/cuda/fly_points.cuh"

constexpr unsigned window_warps = 32;

struct MistWindow {
    uint32_t *words; // four pixels each
    uint32_t *layer;
    uint32_t corner, side, width; // the first is a pixel of the layer, and the last its width

    __device__ void operator()(uint32_t *to, AsSplat splat) const {
        const uint32_t offset = splat.pixel - corner;
        const uint32_t row = (uint32_t)(((float)offset + 0.5f) * as_reciprocal((float)width));
        const uint32_t column = offset - row * width;
        if (to != layer || row >= side || column >= side || splat.weight > 255) {
            add_splat(to, splat);
            return;
        }
        const uint32_t byte = column % 4;
        const uint32_t added = splat.weight << 8 * byte;
        const uint32_t before = atomicAdd(&words[(row * side + column) / 4], added);
        // A full byte carries into the next pixel's, and the layer makes up for that.
        bool carries = (before >> 8 * byte & 255) + splat.weight > 255;
        for (uint32_t next = byte + 1, pixel = splat.pixel; carries; next++) {
            add_splat(to, {pixel++, 256});
            if (next < 4) {
                add_splat(to, {pixel, ~0U});
            }
            carries = next < 4 && (before >> 8 * next & 255) == 255;
        }
    }
};

// Round the mean pixel of a tile's particles.
static __device__ MistWindow window_for(const AsFlight &flight, AsTile tile, uint32_t side) {
    const AsSplatView &view = flight.splat;
    const AsBatch &batch = flight.batches[tile.batch];
    uint32_t columns = 0, rows = 0, seen = 0;
    for (uint32_t slot = tile.begin; slot < tile.end; slot += 8) {
        const AsVec3 position = batch.frames_flown == 0
                                    ? as_birthplace(&batch, slot)
                                    : as_position_of(flight.pool.places[batch.from + slot]);
        const uint32_t pixel = as_splat_of(&view, 1.0f, position).pixel;
        if (pixel != AS_NOWHERE) {
            columns += pixel % view.width;
            rows += pixel / view.width;
            seen++;
        }
    }
    const uint32_t left = min(max(columns / max(seen, 1), side / 2) - side / 2, view.width - side);
    const uint32_t top = min(max(rows / max(seen, 1), side / 2) - side / 2, view.height - side);
    return {nullptr, as_mist_layer(&view, &flight.paints[batch.paint]), top * view.width + left,
            side, view.width};
}

// `side` is a multiple of 4, and fits the picture. There is a tile at least for each block.
static __global__ void __launch_bounds__(window_warps *warp_size, 1)
    fly_points_densely(const __grid_constant__ AsFlight flight, uint32_t side) {
    extern __shared__ uint32_t words[];
    __shared__ PointDesk desks[window_warps];
    __shared__ MistWindow shared_window;
    const uint32_t begin = (uint32_t)((uint64_t)flight.tiles * blockIdx.x / gridDim.x);
    const uint32_t end = (uint32_t)((uint64_t)flight.tiles * (blockIdx.x + 1) / gridDim.x);
    const AsTile first = find_tile(flight, begin);
    if (threadIdx.x == 0) {
        shared_window = window_for(flight, first, side);
    }
    for (uint32_t word = threadIdx.x; word < side * side / 4; word += blockDim.x) {
        words[word] = 0;
    }
    __syncthreads();
    MistWindow window = shared_window;
    window.words = words;
    for (uint32_t number = begin + warp_in_block(); number < end; number += window_warps) {
        take_tile(flight, desks[warp_in_block()], find_tile(flight, number), window);
        __syncwarp();
    }
    __syncthreads();
    for (uint32_t cell = threadIdx.x; cell < side * side; cell += blockDim.x) {
        const uint32_t sum = reinterpret_cast<const uint8_t *>(words)[cell];
        if (sum != 0) {
            add_splat(window.layer,
                      {window.corner + cell / side * window.width + cell % side, sum});
        }
    }
}

// False if the cloud is too thin to pay for emptying the windows.
static bool launch_points_densely(cudaStream_t stream, const AsFlight &flight) {
    if (!flight.splat.layers || (uint64_t)flight.tiles * flight.tile_size < 1 << 26) {
        return false;
    }
    // A failure here shows when the launch is checked.
    int device = 0, processors = 0, bytes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    bytes -= window_warps * sizeof(PointDesk) + 1024;
    const uint32_t side =
        min((uint32_t)sqrt(bytes), min(flight.splat.width, flight.splat.height)) / 4 * 4;
    cudaFuncSetAttribute(fly_points_densely, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    fly_points_densely<<<processors, window_warps * warp_size, side * side, stream>>>(flight, side);
    return true;
}
