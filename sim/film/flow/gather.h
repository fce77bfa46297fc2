// From a cell's texels to the planes, before the sub-steps.
#pragma once

#include "sim/base/random.h"
#include "sim/film/flow/level.h"
#include "sim/film/span.h"

// A bead this deep wets dry paper. The paper's grip varies smoothly, in streaks that lie downhill,
// which is what parts a sheet of paint into drips. Chosen by eye.
#define AS_LEAST_PIN_UM 450.0f
#define AS_MOST_PIN_UM 1050.0f
#define AS_STREAK_WIDTH 0.009f
#define AS_STREAK_LENGTH 0.09f

typedef struct AsFlowCell {
    int x, y;
    uint32_t row_place; // in the planes, of the cell that is `lane` to its left
    int lane;
    uint32_t span, span_lane; // of that cell's first texel
    uint32_t columns, rows;
    bool is_texel; // it and all between are one texel each, in one span, so a loop can use SIMD
} AsFlowCell;

AS_INLINE AsFlowCell as_flow_cell(const AsFlowing *flow, uint32_t x, uint32_t y) {
    const AsCoating *film = &flow->film;
    const uint32_t side = film->grid.side, texel = (y * film->columns + x) * side;
    const AsFlowCell cell = {(int)x,
                             (int)y,
                             as_place_of_cell(flow, x, y),
                             0,
                             texel / AS_TEXELS_PER_SPAN,
                             texel % AS_TEXELS_PER_SPAN,
                             x + 1 < film->grid.columns ? side : film->columns - x * side,
                             y + 1 < film->grid.rows ? side : film->rows - y * side,
                             false};
    return cell;
}

// The cell this far to the right, on a grid whose cells are texels.
AS_INLINE AsFlowCell as_texel_beside(const AsFlowCell *first, int lane) {
    const AsFlowCell cell = {first->x + lane,
                             first->y,
                             first->row_place,
                             lane,
                             first->span,
                             first->span_lane,
                             1,
                             1,
                             true};
    return cell;
}

AS_INLINE float *as_of_cell(const AsFlowing *flow, AsFlowPlane plane, AsFlowCell cell) {
    return as_in_plane(flow, plane, cell.row_place) + cell.lane;
}

typedef struct AsTexel {
    uint32_t span;
    size_t lane;
} AsTexel;

AS_INLINE AsTexel as_texel_of(const AsFlowing *flow, AsFlowCell cell, uint32_t column,
                              uint32_t row) {
    const size_t lane =
        (size_t)cell.span_lane + (size_t)cell.lane + (size_t)row * flow->film.columns + column;
    const AsTexel beside = {cell.span, lane};
    const AsTexel any = {cell.span + (uint32_t)(lane / AS_TEXELS_PER_SPAN),
                         lane % AS_TEXELS_PER_SPAN};
    return cell.is_texel ? beside : any;
}

AS_INLINE AsWet as_wet_on(const AsFlowing *flow, AsTexel texel) {
    return as_load_wet(&flow->film.wet[texel.span], texel.lane);
}

AS_INLINE AsWet as_wet_in(const AsFlowing *flow, AsFlowCell cell) {
    AsWet sum = as_no_wet();
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            sum = as_wet_with(sum, as_wet_on(flow, as_texel_of(flow, cell, column, row)), 1.0f);
        }
    }
    return sum;
}

// Flags every span under the cells from `first` to `last`, which lie in one row.
AS_INLINE void as_flag_spans(const AsFlowing *flow, uint8_t *flags, AsFlowCell first,
                             AsFlowCell last) {
    for (uint32_t row = 0; row < first.rows; row++) {
        const uint32_t last_span = as_texel_of(flow, last, last.columns - 1, row).span;
        for (uint32_t span = as_texel_of(flow, first, 0, row).span; span <= last_span; span++) {
            as_raise_flag(&flags[span]);
        }
    }
}

// For the first cell of a tile's row, marks the spans of all that row.
AS_INLINE void as_stir_row(const AsFlowing *flow, AsFlowCell cell) {
    const uint32_t columns = flow->film.grid.columns, end = (uint32_t)cell.x + AS_TILE_SIDE;
    const AsFlowCell last =
        as_flow_cell(flow, (end < columns ? end : columns) - 1, (uint32_t)cell.y);
    as_flag_spans(flow, flow->film.stirred, cell, last);
}

AS_INLINE float as_ease_between(float from, float to, float share) {
    return from + (to - from) * share * share * (3.0f - 2.0f * share);
}

AS_INLINE float as_grip_along(uint32_t streak, float along) {
    const uint32_t knot = (uint32_t)(int32_t)floorf(along), stream = as_mix(streak);
    return as_ease_between(as_random_unit(stream, knot), as_random_unit(stream, knot + 1),
                           along - floorf(along));
}

AS_INLINE float as_pin_at(const AsFlowing *flow, AsFlowCell cell) {
    const float x = (float)cell.x * flow->cell_size, y = (float)cell.y * flow->cell_size;
    const float across = (x * flow->downhill[1] - y * flow->downhill[0]) * (1 / AS_STREAK_WIDTH);
    const float along = (x * flow->downhill[0] + y * flow->downhill[1]) * (1 / AS_STREAK_LENGTH);
    const uint32_t streak = (uint32_t)(int32_t)floorf(across);
    return AS_LEAST_PIN_UM +
           (AS_MOST_PIN_UM - AS_LEAST_PIN_UM) * as_ease_between(as_grip_along(streak, along),
                                                                as_grip_along(streak + 1, along),
                                                                across - floorf(across));
}

// Returns whether its paint can move.
AS_INLINE bool as_gather_level(const AsFlowing *flow, AsFlowCell cell) {
    const float depth = as_depth_um(as_wet_in(flow, cell)) / (float)(cell.rows * cell.columns);
    *as_of_cell(flow, AS_FIRST_LEVEL, cell) = *as_of_cell(flow, AS_LATEST_LEVEL, cell) =
        depth + 1.0f;
    *as_of_cell(flow, AS_ROOM, cell) = as_max(depth - AS_HOLDING_UM, 0.0f);
    *as_of_cell(flow, AS_FLUIDITY, cell) = 0.0f;
    return depth > AS_HOLDING_UM;
}

// After as_gather_level, if there is a stencil.
AS_INLINE void as_mask_cell(const AsFlowing *flow, AsFlowCell cell) {
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            const AsTexel texel = as_texel_of(flow, cell, column, row);
            if (flow->stencil[(size_t)texel.span * AS_TEXELS_PER_SPAN + texel.lane]) {
                *as_of_cell(flow, AS_FIRST_LEVEL, cell) = *as_of_cell(flow, AS_LATEST_LEVEL, cell) =
                    -1.0f;
                *as_of_cell(flow, AS_ROOM, cell) = 0.0f;
            }
        }
    }
}

AS_INLINE uint32_t as_sides_near(AsFlowCell cell) {
    const int x = cell.x & (AS_TILE_SIDE - 1), y = cell.y & (AS_TILE_SIDE - 1);
    return (x >= AS_TILE_SIDE - 2 ? 1U << AS_RIGHTWARD : 0) |
           (y >= AS_TILE_SIDE - 2 ? 1U << AS_DOWNWARD : 0) | (x < 2 ? 1U << AS_LEFTWARD : 0) |
           (y < 2 ? 1U << AS_UPWARD : 0);
}

// Needed only if its paint can move, and harmless if not.
AS_INLINE AsFlowReport as_gather_cargo(const AsFlowing *flow, AsFlowCell cell) {
    const AsWet sum = as_wet_in(flow, cell);
    const float room = *as_of_cell(flow, AS_ROOM, cell), depth = room + AS_HOLDING_UM;
    const float fluidity = room > 0.0f ? as_fluidity(sum) : 0.0f;
    const float density = as_density(sum);
    const AsWet cargo = as_wet_share(sum, 1.0f / as_max(as_depth_um(sum), 1.0f));
#define AS_STORE(index, field)                                                                     \
    *as_of_cell(flow, (AsFlowPlane)(AS_CARGO + (index)), cell) = cargo.field;
    AS_FOR_WET_FIELDS(AS_STORE)
#undef AS_STORE
    *as_of_cell(flow, AS_FLUIDITY, cell) = fluidity;
    *as_of_cell(flow, AS_DENSITY, cell) = density;
    *as_of_cell(flow, AS_PIN, cell) = as_pin_at(flow, cell);
    const float spreading = depth * depth * depth * fluidity * density * flow->spreading;
    const float sub_steps = spreading * (float)(int32_t)flow->sub_steps * (1 / AS_MOST_SPREADING);
    const AsFlowReport report = {room > 0.0f ? as_sides_near(cell) : 0,
                                 (uint32_t)(int32_t)(as_min(sub_steps, 1000.0f) + 0.999f),
                                 as_bits_of(fluidity), 0};
    return report;
}
