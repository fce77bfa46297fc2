// Every pass of the flow, for one cell.
#pragma once

#include "sim/film/flow/carry.h"

AS_INLINE AsFlowReport as_pass_over_texels(AsFlowPass pass, const AsFlowing *flow,
                                           AsFlowCell cell) {
    const AsFlowReport nothing = {0, 0, 0, 0};
    if (pass == AS_FLOW_GATHER) {
        const bool can_move = as_gather_level(flow, cell);
        if (flow->stencil) {
            as_mask_cell(flow, cell);
        }
        return can_move ? as_gather_cargo(flow, cell) : nothing;
    }
    if (pass == AS_FLOW_CARRY && as_has_trade(flow, cell)) {
        as_mark_stale(flow, cell);
        return as_carry_cell(flow, cell);
    }
    if (pass == AS_FLOW_STIR && cell.x % AS_TILE_SIDE == 0) {
        as_stir_row(flow, cell);
    }
    return nothing;
}

AS_INLINE bool as_reaches_texels(AsFlowPass pass) {
    return pass == AS_FLOW_STIR || pass == AS_FLOW_GATHER || pass == AS_FLOW_CARRY;
}

// Also for the cells of a tile that lie beyond the paper.
AS_INLINE void as_pass_in_planes(AsFlowPass pass, const AsFlowing *flow, uint32_t row, int x) {
    if (pass == AS_FLOW_BEND) {
        as_bend_cell(flow, row, x);
    } else if (pass == AS_FLOW_CROSS) {
        as_cross_cell(flow, row, x);
    } else if (pass == AS_FLOW_LEVEL) {
        as_level_cell(flow, row, x);
    } else {
        as_close_cell(flow, row, x);
    }
}

AS_INLINE AsFlowReport as_joint_report(AsFlowReport a, AsFlowReport b) {
    const AsFlowReport joint = {a.news | b.news, as_larger(a.sub_steps, b.sub_steps),
                                as_larger(a.fluidity, b.fluidity), a.shed + b.shed};
    return joint;
}

// `slot` counts the tiles of the launch.
AS_INLINE uint32_t as_tile_left(const AsFlowing *flow, uint32_t slot) {
    return flow->tiles[slot] % flow->film.grid.tile_columns * AS_TILE_SIDE;
}

AS_INLINE uint32_t as_tile_top(const AsFlowing *flow, uint32_t slot) {
    return flow->tiles[slot] / flow->film.grid.tile_columns * AS_TILE_SIDE;
}
