// The host's side of the flow: which tiles are awake, and a frame's launches. views.h has the plan.
#pragma once

#include "sim/device/memory.h"
#include "sim/film/flow/views.h"

// All that lasts from frame to frame, but for the list of tiles.
typedef struct AsFlowState {
    uint32_t awake; // tiles
    uint32_t sub_steps;
    uint32_t waits, waited; // the frames that the next step has to wait for, and has so far
    double shed_um;         // solids that have run off, as if on one texel
} AsFlowState;

typedef struct AsFlow {
    AsFlowGrid grid;
    AsFlowState state;
    uint32_t *tiles; // that are awake
    uint8_t *listed; // for each tile
    uint8_t *woken;  // a copy of `wakes`
    AsBuffer wakes;
    AsBuffer planes, table, reports; // made when paint first moves
} AsFlow;

AsFlowGrid as_flow_grid(int columns, int rows, double texel_size);
size_t as_tiles_in(AsFlowGrid grid);
uint64_t as_flow_bytes(AsFlowGrid grid);                               // once paint has moved
bool as_flow_allocate(AsFlow *flow, AsDevice *device, AsError *error); // for its grid
void as_flow_destroy(AsFlow *flow, AsDevice *device);

// `tiles` may be NULL if none is awake.
void as_flow_set(AsFlow *flow, AsFlowState state, const uint32_t *tiles);

// Takes in the tiles that passes over the film have woken, and waits.
bool as_flow_wake(AsFlow *flow, const AsDevice *device, AsError *error);

// Lets a frame pass. If paint is due to move, it launches that and waits.
bool as_flow_step(AsFlow *flow, AsDevice *device, const AsCoating *film, const uint8_t *stencil,
                  AsError *error);
