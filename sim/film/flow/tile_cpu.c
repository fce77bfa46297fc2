// A tile's row is the lanes of a few vectors, and a row in which nothing can happen is skipped.
// Cells of several texels are gathered and carried one by one.
#include "sim/film/flow/tile_cpu.h"

#include "sim/film/flow/cells.h"

#define ROWS_AHEAD 3

// Each row of each plane is a cache line of its own, which no processor foresees.
AS_INLINE void read_ahead(const AsFlowing *flow, int planes, uint32_t row) {
    for (int plane = 0; plane < planes; plane++) {
        __builtin_prefetch(as_in_plane(flow, (AsFlowPlane)plane, row + ROWS_AHEAD * flow->stride));
    }
}

AS_INLINE bool has_room(const AsFlowing *flow, uint32_t row) {
    const float *room = as_in_plane(flow, AS_ROOM, row), *below = room + flow->stride;
    uint32_t any = 0;
#pragma omp simd reduction(| : any)
    for (int x = 0; x < AS_TILE_SIDE; x++) {
        any |= as_bits_of(room[x] + room[x + 1] + below[x]);
    }
    return any != 0;
}

AS_INLINE void in_planes(AsFlowPass pass, const AsFlowing *restrict flow, uint32_t left,
                         uint32_t top) {
    for (uint32_t y = top; y < top + AS_TILE_SIDE; y++) {
        const uint32_t row = as_place_of_cell(flow, left, y);
        if (pass == AS_FLOW_CROSS && !has_room(flow, row)) {
            continue;
        }
        read_ahead(flow, pass == AS_FLOW_CROSS ? AS_CARGO : 0, row);
#pragma omp simd
        for (int x = 0; x < AS_TILE_SIDE; x++) {
            as_pass_in_planes(pass, flow, row, x);
        }
    }
}

AS_INLINE uint32_t check_lane(AsFlowPass pass, const AsFlowing *flow, const AsFlowCell *first,
                              int lane) {
    const AsFlowCell cell = as_texel_beside(first, lane);
    return (pass == AS_FLOW_GATHER ? as_gather_level(flow, cell) : as_has_trade(flow, cell)) ? 1
                                                                                             : 0;
}

typedef struct Reports {
    uint32_t news[AS_TILE_SIDE], sub_steps[AS_TILE_SIDE], fluidity[AS_TILE_SIDE],
        shed[AS_TILE_SIDE];
} Reports;

AS_INLINE void work_lane(AsFlowPass pass, const AsFlowing *flow, const AsFlowCell *first,
                         Reports *reports, int lane) {
    const AsFlowCell cell = as_texel_beside(first, lane);
    const AsFlowReport joint = as_joint_report(
        (AsFlowReport){reports->news[lane], reports->sub_steps[lane], reports->fluidity[lane],
                       reports->shed[lane]},
        pass == AS_FLOW_GATHER ? as_gather_cargo(flow, cell) : as_carry_cell(flow, cell));
    reports->news[lane] = joint.news;
    reports->sub_steps[lane] = joint.sub_steps;
    reports->fluidity[lane] = joint.fluidity;
    reports->shed[lane] = joint.shed;
}

// as_pass_over_texels, for cells that are texels of one span.
AS_INLINE void over_lanes(AsFlowPass pass, const AsFlowing *restrict flow, const AsFlowCell *first,
                          int count, Reports *reports) {
    uint32_t any = 0;
#pragma omp simd reduction(| : any)
    for (int lane = 0; lane < count; lane++) {
        any |= check_lane(pass, flow, first, lane);
    }
    for (int lane = 0; pass == AS_FLOW_GATHER && flow->stencil && lane < count; lane++) {
        as_mask_cell(flow, as_texel_beside(first, lane));
    }
    if (!any) {
        return;
    }
    read_ahead(flow, AS_CELL_PLANES, first->row_place);
    const AsTexel ahead = as_texel_of(
        flow, as_flow_cell(flow, (uint32_t)first->x, (uint32_t)first->y), 0, ROWS_AHEAD);
    for (int field = 0; field < AS_WET_FIELDS; field++) {
        __builtin_prefetch(&flow->film.wet[ahead.span].paint[field][ahead.lane]);
    }
#pragma omp simd
    for (int lane = 0; lane < count; lane++) {
        work_lane(pass, flow, first, reports, lane);
    }
    if (pass == AS_FLOW_CARRY) {
        as_mark_stale(flow, *first);
    }
}

AS_INLINE AsFlowReport over_texels(AsFlowPass pass, const AsFlowing *shared, uint32_t left,
                                   uint32_t top) {
    const AsFlowing own = *shared, *flow = &own; // which no store can change
    const AsFlowGrid grid = flow->film.grid;
    const uint32_t width = pass == AS_FLOW_STIR ? 1 : AS_TILE_SIDE;
    const uint32_t right = left + width < grid.columns ? left + width : grid.columns;
    Reports reports = {0};
    AsFlowReport report = {0};
    for (uint32_t y = top; y < top + AS_TILE_SIDE && y < grid.rows; y++) {
        for (uint32_t x = left, count = 1; x < right; x += count) {
            const AsFlowCell cell = as_flow_cell(flow, x, y);
            if (grid.side == 1 && pass != AS_FLOW_STIR) {
                count = AS_TEXELS_PER_SPAN - cell.span_lane < right - x
                            ? AS_TEXELS_PER_SPAN - cell.span_lane
                            : right - x;
                over_lanes(pass, flow, &cell, (int)count, &reports);
            } else {
                report = as_joint_report(report, as_pass_over_texels(pass, flow, cell));
            }
        }
    }
    for (int lane = 0; lane < AS_TILE_SIDE; lane++) {
        report =
            as_joint_report(report, (AsFlowReport){reports.news[lane], reports.sub_steps[lane],
                                                   reports.fluidity[lane], reports.shed[lane]});
    }
    return report;
}

AS_INLINE void over_tile(AsFlowPass pass, const AsFlowing *restrict flow, uint32_t slot) {
    const uint32_t left = as_tile_left(flow, slot), top = as_tile_top(flow, slot);
    if (as_reaches_texels(pass)) {
        flow->reports[slot] =
            as_joint_report(flow->reports[slot], over_texels(pass, flow, left, top));
    } else {
        in_planes(pass, flow, left, top);
    }
}

void AS_FOR_SIMD(as_flow_tile)(AsFlowPass pass, const AsFlowing *restrict flow, uint32_t slot) {
    switch (pass) { // a constant pass has the compiler make a copy of the loops for each
    case AS_FLOW_STIR:
        over_tile(AS_FLOW_STIR, flow, slot);
        break;
    case AS_FLOW_GATHER:
        over_tile(AS_FLOW_GATHER, flow, slot);
        break;
    case AS_FLOW_BEND:
        over_tile(AS_FLOW_BEND, flow, slot);
        break;
    case AS_FLOW_CROSS:
        over_tile(AS_FLOW_CROSS, flow, slot);
        break;
    case AS_FLOW_LEVEL:
        over_tile(AS_FLOW_LEVEL, flow, slot);
        break;
    case AS_FLOW_CARRY:
        over_tile(AS_FLOW_CARRY, flow, slot);
        break;
    case AS_FLOW_CLOSE:
        over_tile(AS_FLOW_CLOSE, flow, slot);
        break;
    }
}
