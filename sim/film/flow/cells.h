// Every pass of the flow, for one cell: both back ends call as_pass_over_cell.
#pragma once

#include "sim/film/flow/carry.h"

AS_INLINE void as_pass_over_texels(AsFlowPass pass, const AsFlowing *flow, AsFlowCell cell,
                                   AsTileReport *report) {
    if (pass == AS_FLOW_GATHER) {
        as_gather_cell(flow, cell, report);
    } else if (pass == AS_FLOW_CARRY) {
        as_carry_cell(flow, cell, report);
    } else if (cell.x % AS_TILE_SIDE == 0) {
        as_stir_row(flow, cell);
    }
}

// `slot` counts the tiles of the launch. The cell is number `x` of the row that starts at (left,
// y).
AS_INLINE void as_pass_over_cell(AsFlowPass pass, const AsFlowing *flow, uint32_t slot,
                                 uint32_t left, uint32_t y, int x) {
    const AsFlowGrid *grid = &flow->film.grid;
    const uint32_t row = as_place_of_cell(flow, left, y), column = left + (uint32_t)x;
    if (pass == AS_FLOW_BEND) {
        as_bend_cell(flow, row, x);
    } else if (pass == AS_FLOW_CROSS) {
        as_cross_cell(flow, row, x);
    } else if (pass == AS_FLOW_LEVEL) {
        as_level_cell(flow, row, x);
    } else if (pass == AS_FLOW_CLOSE) {
        as_close_cell(flow, row, x);
    } else if (column >= grid->columns || y >= grid->rows) {
        return;
    } else if (grid->side == 1) { // a copy of its own, without the loops over a cell's texels
        const AsFlowCell texel = {column, y, row + (uint32_t)x, y * grid->columns + column, 1, 1};
        as_pass_over_texels(pass, flow, texel, &flow->reports[slot]);
    } else {
        as_pass_over_texels(pass, flow, as_flow_cell(flow, column, y), &flow->reports[slot]);
    }
}

AS_INLINE uint32_t as_tile_left(const AsFlowing *flow, uint32_t slot) {
    return flow->tiles[slot] % flow->film.grid.tile_columns * AS_TILE_SIDE;
}

AS_INLINE uint32_t as_tile_top(const AsFlowing *flow, uint32_t slot) {
    return flow->tiles[slot] / flow->film.grid.tile_columns * AS_TILE_SIDE;
}
