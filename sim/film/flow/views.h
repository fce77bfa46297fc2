// One frame of flow on the paper, as kernels see it (docs/model.md#the-wet-film).
//
// Only tiles whose paint can move are stepped. Their cells are gathered from the spans into planes.
// A few sub-steps then move only the depth, and add up what crosses each face (level.h). Last,
// those sums carry the paint itself, so that what one cell loses is what the next one gains
// (carry.h). Each pass reads what the one before wrote, so threads cannot change the bits.
#pragma once

#include "sim/film/views.h"

typedef enum AsCellSide {
    AS_RIGHTWARD,
    AS_DOWNWARD,
    AS_LEFTWARD,
    AS_UPWARD,
    AS_CELL_SIDES
} AsCellSide;

typedef enum AsFlowPlane {
    // Zero outside a step.
    AS_FIRST_LEVEL,
    AS_LATEST_LEVEL, // the depth in um, plus 1. Paint cannot enter at 0, nor the stencil at -1
    AS_GONE_RIGHT, // the depth that has crossed the cell's face in this frame; below 0 it has come
    AS_GONE_DOWN,

    AS_BEND, // the level's Laplacian
    AS_ROOM, // the depth that may leave in this frame
    AS_FLUIDITY,
    AS_DENSITY,
    AS_PIN,   // the depth at which its paint wets a dry cell
    AS_CARGO, // and a plane for each further field of AsWet: what is in each um of the cell's depth
    AS_CELL_PLANES = AS_CARGO + AS_WET_FIELDS
} AsFlowPlane;

#define AS_SHED_PER_UM 256.0f

// Below these, a bit for each side says that paint which can move lies near it.
enum {
    AS_FLOWS = 1 << AS_CELL_SIDES, // enough paint has crossed a face to keep the tile awake
    AS_CHANGES = 2 * AS_FLOWS      // a depth has changed by that much
};

// What a cell or a tile has done in a frame.
typedef struct AsFlowReport {
    uint32_t news;
    uint32_t sub_steps; // that it would need
    uint32_t fluidity;  // the bits of the most
    uint32_t shed;      // solids that have run off, in um on a cell times AS_SHED_PER_UM
} AsFlowReport;

typedef struct AsFlowing {
    AsCoating film;
    const uint8_t *stencil; // for each texel; may be NULL
    const uint32_t *tiles;
    AsFlowReport *reports; // for each of those
    uint32_t tile_count, sub_steps;

    float *planes;
    uint32_t stride, plane_cells;

    // The factors of the flux's three terms, for one sub-step; see level.h.
    float sliding[2], spreading, levelling;
    float creeping;                // the share of a bead that goes to its foot
    float budgets[AS_CELL_SIDES];  // the share of a cell's room that may leave by each side
    uint32_t sheds[AS_CELL_SIDES]; // an edge on this side lets paint run off
    float still_um;                // less than this in a frame does not keep a tile awake
    float cell_size;
    float downhill[2]; // a unit vector, or zero on level paper
} AsFlowing;

typedef enum AsFlowPass {
    AS_FLOW_STIR, // marks the tiles' spans for AS_PASS_STIR
    AS_FLOW_GATHER,
    AS_FLOW_BEND, // these three are a sub-step
    AS_FLOW_CROSS,
    AS_FLOW_LEVEL,
    AS_FLOW_CARRY,
    AS_FLOW_CLOSE
} AsFlowPass;

// Planes have a margin all round, so that every cell has neighbours.
AS_INLINE uint32_t as_place_of_cell(const AsFlowing *flow, uint32_t x, uint32_t y) {
    return (y + 1) * flow->stride + AS_TILE_SIDE + x;
}

AS_INLINE float *as_in_plane(const AsFlowing *flow, AsFlowPlane plane, uint32_t place) {
    return flow->planes + (size_t)plane * flow->plane_cells + place;
}

bool as_launch_on_flow(const AsDevice *device, AsFlowPass pass, const AsFlowing *flow,
                       AsError *error);

void as_cpu_flow(const AsDevice *device, AsFlowPass pass, const AsFlowing *flow);
AS_KERNEL_LAUNCHER void as_cuda_flow(void *stream, AsFlowPass pass, AsFlowing flow);
