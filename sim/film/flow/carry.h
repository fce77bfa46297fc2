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

AS_INLINE void as_trade_over(const AsFlowing *flow, uint32_t place, uint32_t neighbour, float gone,
                             float downhill, AsTrade *trade) {
    if (gone > 0.0f) {
        trade->lost += gone;
        trade->solids_lost += (double)gone * flow->cargo[place].solids;
    } else if (gone < 0.0f) {
        AsWet cargo = flow->cargo[neighbour];
        cargo.travel -= cargo.solids * downhill * flow->cell_size;
        trade->gained = as_wet_with(trade->gained, cargo, -gone);
        trade->solids_gained -= (double)gone * cargo.solids;
    }
}

// The paper's edges and the stencil's.
AS_INLINE bool as_is_on_edge(const AsFlowing *flow, AsFlowCell cell) {
    const float *level = as_in_plane(flow, AS_FIRST_LEVEL, cell.place);
    const int64_t stride = flow->stride;
    return (flow->sheds[AS_RIGHTWARD] &&
            (cell.x + 1 == flow->film.grid.columns || level[1] < 0.0f)) ||
           (flow->sheds[AS_DOWNWARD] &&
            (cell.y + 1 == flow->film.grid.rows || level[stride] < 0.0f)) ||
           (flow->sheds[AS_LEFTWARD] && (cell.x == 0 || level[-1] < 0.0f)) ||
           (flow->sheds[AS_UPWARD] && (cell.y == 0 || level[-stride] < 0.0f));
}

// Whole parts of a um, so that the tile's sum is exact.
AS_INLINE void as_shed(const AsFlowing *flow, AsFlowCell cell, float excess, AsTrade *trade,
                       AsTileReport *report) {
    const float solids = flow->cargo[cell.place].solids;
    const uint32_t shed = (uint32_t)(as_min(0.5f * excess, 1e4f) * solids * AS_SHED_PER_UM);
    if (shed > 0 && *as_in_plane(flow, AS_FLUIDITY, cell.place) > 0.0f) {
        trade->lost += (float)shed / (AS_SHED_PER_UM * solids);
        trade->solids_lost += (double)shed / AS_SHED_PER_UM;
        as_atomic_add(&report->shed, shed);
    }
}

// Where a cell has several texels, paint arrives as the level between the cells' middles lies.
AS_INLINE float as_arrival_weight(const AsFlowing *flow, AsFlowCell cell, uint32_t column,
                                  uint32_t row) {
    if (cell.columns * cell.rows == 1) {
        return 1.0f;
    }
    const float x = ((float)column + 0.5f) / (float)cell.columns - 0.5f;
    const float y = ((float)row + 0.5f) / (float)cell.rows - 0.5f;
    const float *own = as_in_plane(flow, AS_LATEST_LEVEL, cell.place);
    const float *other = y < 0.0f ? own - flow->stride : own + flow->stride;
    const int beside = x < 0.0f ? -1 : 1;
    const float near = *own + fabsf(x) * as_rise_to(own[beside], *own);
    const float far = *own + (1.0f - fabsf(x)) * as_rise_to(*other, *own) +
                      fabsf(x) * as_rise_to(other[beside], *own);
    return near + fabsf(y) * (far - near);
}

AS_INLINE void as_carry_to_texel(const AsFlowing *flow, uint32_t texel, AsWet wet,
                                 double solids_gained) {
    const AsCoating *film = &flow->film;
    const uint32_t span = texel / AS_TEXELS_PER_SPAN, lane = texel % AS_TEXELS_PER_SPAN;
    as_store_wet(&film->wet[span], lane, wet);
    film->film_um[texel] += solids_gained;
    float *wettest = &film->spans[span].wettest_um[lane], *run = &film->wet[span].run[lane];
    *wettest = as_max(*wettest, as_depth_um(wet));
    if (as_depth_um(wet) > 0.5f * AS_HOLDING_UM) {
        *run = as_max(*run, wet.travel / wet.solids);
    }
    as_raise_flag(&film->staleness[span]);
}

AS_INLINE void as_carry_to_texels(const AsFlowing *flow, AsFlowCell cell, const AsTrade *trade) {
    double solids = 1e-30, weights = 0.0;
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            solids += as_wet_on(flow, as_texel_of(flow, cell, column, row)).solids;
            weights += as_arrival_weight(flow, cell, column, row);
        }
    }
    const double texels = (double)flow->film.grid.side * flow->film.grid.side;
    const double lost = texels * trade->solids_lost / solids, per_weight = texels / weights;
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            const uint32_t texel = as_texel_of(flow, cell, column, row);
            const double share = per_weight * as_arrival_weight(flow, cell, column, row);
            const AsWet wet = as_wet_on(flow, texel);
            as_carry_to_texel(
                flow, texel,
                as_wet_with(as_wet_share(wet, (float)(1.0 - lost)), trade->gained, (float)share),
                share * trade->solids_gained - lost * wet.solids);
        }
    }
}

AS_INLINE void as_carry_cell(const AsFlowing *flow, AsFlowCell cell, AsTileReport *report) {
    const uint32_t place = cell.place, above = place - flow->stride;
    const float gone[AS_CELL_SIDES] = {
        *as_in_plane(flow, AS_GONE_RIGHT, place), *as_in_plane(flow, AS_GONE_DOWN, place),
        -*as_in_plane(flow, AS_GONE_RIGHT, place - 1), -*as_in_plane(flow, AS_GONE_DOWN, above)};
    const float depth = *as_in_plane(flow, AS_FIRST_LEVEL, place) - 1.0f;
    if (gone[0] == 0.0f && gone[1] == 0.0f && gone[2] == 0.0f && gone[3] == 0.0f &&
        depth <= AS_EDGE_HOLDS_UM) {
        return;
    }
    AsTrade trade = {as_no_wet(), 0.0, 0.0, 0.0f};
    as_trade_over(flow, place, place + 1, gone[AS_RIGHTWARD], flow->downhill[0], &trade);
    as_trade_over(flow, place, place + flow->stride, gone[AS_DOWNWARD], flow->downhill[1], &trade);
    as_trade_over(flow, place, place - 1, gone[AS_LEFTWARD], -flow->downhill[0], &trade);
    as_trade_over(flow, place, above, gone[AS_UPWARD], -flow->downhill[1], &trade);
    if (depth - trade.lost > AS_EDGE_HOLDS_UM && as_is_on_edge(flow, cell)) {
        as_shed(flow, cell, depth - trade.lost - AS_EDGE_HOLDS_UM, &trade, report);
    }
    as_carry_to_texels(flow, cell, &trade);
    const float gained = as_depth_um(trade.gained);
    if (as_max(gained, trade.lost) > flow->still_um) {
        as_raise_flag(&report->flows);
    }
    if (fabsf(gained - trade.lost) > flow->still_um) {
        as_raise_flag(&report->changes);
    }
}
