// The kernels that pass over particles. They loop, launch and accumulate; the physics is in the
// headers that the CPU back end compiles too.
#include "sim/flight/cuda/fly_parcels.cuh"
#include "sim/flight/cuda/mist_window.cuh"
#include "sim/flight/draw.h"
#include "sim/flight/launch.h"

static __global__ void pack_points(const __grid_constant__ AsFlight flight) {
    if (warp_number() >= flight.tiles) {
        return;
    }
    const AsTile tile = find_tile(flight, warp_number());
    const AsBatch *batch = &flight.batches[tile.batch];
    for (uint32_t first = tile.begin; first < tile.end; first += warp_size) {
        const uint32_t slot = first + lane_number();
        const bool kept =
            slot < tile.end && flight.pool.places[batch->from + slot].x != AS_EMPTY_SLOT;
        const unsigned takers = __ballot_sync(all_lanes, kept);
        const uint32_t answer = ask_for_run(&flight.tallies[tile.batch].airborne, takers);
        const uint32_t number = first_of_run(answer, takers) + rank_among(takers);
        if (kept) {
            as_move_point(&flight, batch, slot, number);
        }
    }
}

static __global__ void draw(const __grid_constant__ AsFlight flight) {
    if (warp_number() >= flight.tiles) {
        return;
    }
    const AsTile tile = find_tile(flight, warp_number());
    for (uint32_t slot = tile.begin + lane_number(); slot < tile.end; slot += warp_size) {
        as_draw_slot(&flight, &flight.batches[tile.batch], slot);
    }
}

extern "C" void as_cuda_particles(void *stream, AsParticlePass pass, AsFlight flight) {
    if (pass == AS_PASS_FLY_POINTS &&
        launch_points_densely(static_cast<cudaStream_t>(stream), flight)) {
        return;
    }
    void (*const kernels[])(AsFlight) = {fly_parcels_for(flight), fly_points, pack_points, draw};
    kernels[pass]<<<blocks_for_warps(flight.tiles), threads_per_block, 0,
                    static_cast<cudaStream_t>(stream)>>>(flight);
}
