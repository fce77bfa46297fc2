// After the sub-steps, moves the paint itself by the depth that has crossed each face.
#pragma once

#include "sim/film/flow/gather.h"

#define AS_EDGE_HOLDS_UM 1700.0f // the capillary length; more drops off the paper

// What a frame brings to a cell and takes from it, in um on a cell of the usual size.
typedef struct AsTrade {
    AsWet gained;
    double solids_gained, solids_lost; // exact products, which the neighbours find alike
    float lost;
} AsTrade;

AS_INLINE int64_t as_step_to(const AsFlowing *flow, AsCellSide side) {
    const int64_t step = side == AS_RIGHTWARD || side == AS_LEFTWARD ? 1 : (int64_t)flow->stride;
    return side < AS_LEFTWARD ? step : -step;
}

// Below 0, it has come from that side.
AS_INLINE float as_gone_to(const AsFlowing *flow, AsFlowCell cell, AsCellSide side) {
    const float *gone = as_of_cell(flow, side % 2 == 0 ? AS_GONE_RIGHT : AS_GONE_DOWN, cell);
    return side < AS_LEFTWARD ? *gone : -gone[as_step_to(flow, side)];
}

AS_INLINE bool as_has_trade(const AsFlowing *flow, AsFlowCell cell) {
    return fabsf(as_gone_to(flow, cell, AS_RIGHTWARD)) +
               fabsf(as_gone_to(flow, cell, AS_DOWNWARD)) +
               fabsf(as_gone_to(flow, cell, AS_LEFTWARD)) +
               fabsf(as_gone_to(flow, cell, AS_UPWARD)) +
               as_max(*as_of_cell(flow, AS_FIRST_LEVEL, cell) - AS_EDGE_HOLDS_UM, 0.0f) >
           0.0f;
}

AS_INLINE AsTrade as_with_face(const AsFlowing *flow, AsFlowCell cell, AsCellSide side,
                               AsTrade trade) {
    const float gone = as_gone_to(flow, cell, side);
    const float lost = as_max(gone, 0.0f), gained = as_max(-gone, 0.0f);
    AsWet cargo;
#define AS_LOAD(index, field)                                                                      \
    cargo.field = as_of_cell(flow, (AsFlowPlane)(AS_CARGO + (index)), cell)[as_step_to(flow, side)];
    AS_FOR_WET_FIELDS(AS_LOAD)
#undef AS_LOAD
    cargo.travel += cargo.solids * flow->downhill[side % 2] *
                    (side < AS_LEFTWARD ? -flow->cell_size : flow->cell_size);
    trade.gained = as_wet_with(trade.gained, cargo, gained);
    trade.solids_gained += (double)gained * cargo.solids;
    trade.lost += lost;
    trade.solids_lost += (double)lost * *as_of_cell(flow, AS_CARGO, cell);
    return trade;
}

// Whether paint can run off on that side, over the paper's edge or the stencil's. `gap` is the
// number of cells from here to the paper's edge.
AS_INLINE uint32_t as_sheds_to(const AsFlowing *flow, AsFlowCell cell, AsCellSide side, int gap) {
    const float beyond = as_of_cell(flow, AS_FIRST_LEVEL, cell)[as_step_to(flow, side)];
    return flow->sheds[side] & ((gap == 0 ? 1U : 0U) | (beyond < 0.0f ? 1U : 0U));
}

// In whole parts of a um of solids, so that the tile's sum is exact.
AS_INLINE int32_t as_shed_from(const AsFlowing *flow, AsFlowCell cell, float lost) {
    const AsFlowGrid *grid = &flow->film.grid;
    const uint32_t sheds = as_sheds_to(flow, cell, AS_RIGHTWARD, (int)grid->columns - 1 - cell.x) |
                           as_sheds_to(flow, cell, AS_DOWNWARD, (int)grid->rows - 1 - cell.y) |
                           as_sheds_to(flow, cell, AS_LEFTWARD, cell.x) |
                           as_sheds_to(flow, cell, AS_UPWARD, cell.y);
    const float excess = *as_of_cell(flow, AS_FIRST_LEVEL, cell) - lost - AS_EDGE_HOLDS_UM;
    const float is_liquid = *as_of_cell(flow, AS_FLUIDITY, cell) > 0.0f ? 1.0f : 0.0f;
    return (int32_t)sheds * (int32_t)(as_clamp(0.5f * excess, 0.0f, 1e4f) * is_liquid *
                                      *as_of_cell(flow, AS_CARGO, cell) * AS_SHED_PER_UM);
}

// Where a cell has several texels, paint arrives as the level between the cells' middles lies.
AS_INLINE float as_arrival_weight(const AsFlowing *flow, AsFlowCell cell, uint32_t column,
                                  uint32_t row) {
    if (cell.is_texel) {
        return 1.0f;
    }
    const float x = ((float)column + 0.5f) / (float)cell.columns - 0.5f;
    const float y = ((float)row + 0.5f) / (float)cell.rows - 0.5f;
    const float *own = as_of_cell(flow, AS_LATEST_LEVEL, cell);
    const float *other = y < 0.0f ? own - flow->stride : own + flow->stride;
    const int beside = x < 0.0f ? -1 : 1;
    const float near = *own + fabsf(x) * as_rise_to(own[beside], *own);
    const float far = *own + (1.0f - fabsf(x)) * as_rise_to(*other, *own) +
                      fabsf(x) * as_rise_to(other[beside], *own);
    return near + fabsf(y) * (far - near);
}

AS_INLINE void as_carry_to_texel(const AsFlowing *flow, AsTexel texel, AsWet wet,
                                 double solids_gained) {
    const AsCoating *film = &flow->film;
    as_store_wet(&film->wet[texel.span], texel.lane, wet);
    film->film_um[(size_t)texel.span * AS_TEXELS_PER_SPAN + texel.lane] += solids_gained;
    float *wettest = &film->spans[texel.span].wettest_um[texel.lane];
    float *run = &film->wet[texel.span].run[texel.lane];
    const float travel = wet.travel / as_max(wet.solids, 1e-20f);
    *wettest = as_max(*wettest, as_depth_um(wet));
    *run = as_max(*run, as_depth_um(wet) > 0.5f * AS_HOLDING_UM ? travel : 0.0f);
}

AS_INLINE void as_carry_to_texels(const AsFlowing *flow, AsFlowCell cell, AsTrade trade) {
    double solids = 1e-30, weights = 0.0;
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            solids += as_wet_on(flow, as_texel_of(flow, cell, column, row)).solids;
            weights += as_arrival_weight(flow, cell, column, row);
        }
    }
    const double texels = cell.is_texel ? 1.0 : (double)flow->film.grid.side * flow->film.grid.side;
    const double lost = texels * trade.solids_lost / solids, per_weight = texels / weights;
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            const AsTexel texel = as_texel_of(flow, cell, column, row);
            const double share = per_weight * as_arrival_weight(flow, cell, column, row);
            const AsWet wet = as_wet_on(flow, texel);
            as_carry_to_texel(
                flow, texel,
                as_wet_with(as_wet_share(wet, (float)(1.0 - lost)), trade.gained, (float)share),
                share * trade.solids_gained - lost * wet.solids);
        }
    }
}

// Needed only if it has trade, and harmless if not.
AS_INLINE AsFlowReport as_carry_cell(const AsFlowing *flow, AsFlowCell cell) {
    AsTrade trade = {as_no_wet(), 0.0, 0.0, 0.0f};
    trade = as_with_face(flow, cell, AS_RIGHTWARD, trade);
    trade = as_with_face(flow, cell, AS_DOWNWARD, trade);
    trade = as_with_face(flow, cell, AS_LEFTWARD, trade);
    trade = as_with_face(flow, cell, AS_UPWARD, trade);
    const int32_t shed = as_shed_from(flow, cell, trade.lost);
    trade.lost +=
        (float)shed / (AS_SHED_PER_UM * as_max(*as_of_cell(flow, AS_CARGO, cell), 1e-20f));
    trade.solids_lost += shed * (1.0 / AS_SHED_PER_UM);
    as_carry_to_texels(flow, cell, trade);
    const float gained = as_depth_um(trade.gained);
    const AsFlowReport report = {
        (as_max(gained, trade.lost) > flow->still_um ? (uint32_t)AS_FLOWS : 0U) |
            (fabsf(gained - trade.lost) > flow->still_um ? (uint32_t)AS_CHANGES : 0U),
        0, 0, (uint32_t)shed};
    return report;
}

AS_INLINE void as_mark_stale(const AsFlowing *flow, AsFlowCell cell) {
    as_flag_spans(flow, flow->film.staleness, cell, cell);
}
