// A tile's row is the lanes of a few vectors. Gathering and carrying skip most cells, and are
// scalar.
#include "sim/film/flow/tile_cpu.h"

#include "sim/film/flow/cells.h"

AS_INLINE void in_vectors(AsFlowPass pass, const AsFlowing *restrict flow, uint32_t slot) {
    const uint32_t left = as_tile_left(flow, slot), top = as_tile_top(flow, slot);
    for (uint32_t y = top; y < top + AS_TILE_SIDE; y++) {
#pragma omp simd
        for (int x = 0; x < AS_TILE_SIDE; x++) {
            as_pass_over_cell(pass, flow, slot, left, y, x);
        }
    }
}

// Flags are bytes, and writing one would make the compiler read all of a shared view again.
AS_INLINE void by_cells(AsFlowPass pass, const AsFlowing *shared, uint32_t slot, int width) {
    const AsFlowing own = *shared, *flow = &own;
    const uint32_t left = as_tile_left(flow, slot), top = as_tile_top(flow, slot);
    for (uint32_t y = top; y < top + AS_TILE_SIDE; y++) {
        for (int x = 0; x < width; x++) {
            as_pass_over_cell(pass, flow, slot, left, y, x);
        }
    }
}

void AS_FOR_SIMD(as_flow_tile)(AsFlowPass pass, const AsFlowing *restrict flow, uint32_t slot) {
    switch (pass) {
    case AS_FLOW_STIR:
        by_cells(AS_FLOW_STIR, flow, slot, 1);
        break;
    case AS_FLOW_GATHER:
        by_cells(AS_FLOW_GATHER, flow, slot, AS_TILE_SIDE);
        break;
    case AS_FLOW_BEND:
        in_vectors(AS_FLOW_BEND, flow, slot);
        break;
    case AS_FLOW_CROSS:
        in_vectors(AS_FLOW_CROSS, flow, slot);
        break;
    case AS_FLOW_LEVEL:
        in_vectors(AS_FLOW_LEVEL, flow, slot);
        break;
    case AS_FLOW_CARRY:
        by_cells(AS_FLOW_CARRY, flow, slot, AS_TILE_SIDE);
        break;
    case AS_FLOW_CLOSE:
        in_vectors(AS_FLOW_CLOSE, flow, slot);
        break;
    }
}
