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
    uint32_t x, y, place;
    uint32_t first_texel, columns, rows;
} AsFlowCell;

AS_INLINE AsFlowCell as_flow_cell(const AsFlowing *flow, uint32_t x, uint32_t y) {
    const AsCoating *film = &flow->film;
    const uint32_t side = film->grid.side;
    const AsFlowCell cell = {x,
                             y,
                             as_place_of_cell(flow, x, y),
                             (y * film->columns + x) * side,
                             x + 1 < film->grid.columns ? side : film->columns - x * side,
                             y + 1 < film->grid.rows ? side : film->rows - y * side};
    return cell;
}

AS_INLINE uint32_t as_texel_of(const AsFlowing *flow, AsFlowCell cell, uint32_t column,
                               uint32_t row) {
    return cell.first_texel + row * flow->film.columns + column;
}

AS_INLINE AsWet as_wet_on(const AsFlowing *flow, uint32_t texel) {
    return as_load_wet(&flow->film.wet[texel / AS_TEXELS_PER_SPAN], texel % AS_TEXELS_PER_SPAN);
}

// For the first cell of a tile's row, marks the spans of all that row.
AS_INLINE void as_stir_row(const AsFlowing *flow, AsFlowCell cell) {
    const uint32_t columns = flow->film.grid.columns;
    const uint32_t end = cell.x + AS_TILE_SIDE < columns ? cell.x + AS_TILE_SIDE : columns;
    const AsFlowCell last = as_flow_cell(flow, end - 1, cell.y);
    for (uint32_t row = 0; row < cell.rows; row++) {
        const uint32_t last_span =
            as_texel_of(flow, last, last.columns - 1, row) / AS_TEXELS_PER_SPAN;
        for (uint32_t span = as_texel_of(flow, cell, 0, row) / AS_TEXELS_PER_SPAN;
             span <= last_span; span++) {
            as_raise_flag(&flow->film.stirred[span]);
        }
    }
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

AS_INLINE void as_report_nearness(AsFlowCell cell, AsTileReport *report) {
    const uint32_t x = cell.x % AS_TILE_SIDE, y = cell.y % AS_TILE_SIDE;
    const uint32_t gaps[AS_CELL_SIDES] = {AS_TILE_SIDE - 1 - x, AS_TILE_SIDE - 1 - y, x, y};
    for (int side = 0; side < AS_CELL_SIDES; side++) {
        if (gaps[side] < 2) {
            as_raise_flag(&report->is_near[side]);
        }
    }
}

AS_INLINE void as_gather_cargo(const AsFlowing *flow, AsFlowCell cell, float depth,
                               AsTileReport *report) {
    AsWet sum = as_no_wet();
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            sum = as_wet_with(sum, as_wet_on(flow, as_texel_of(flow, cell, column, row)), 1.0f);
        }
    }
    const float fluidity = sum.drying_s > 0.0f ? as_fluidity(sum) : 0.0f;
    const float density = as_density(sum);
    flow->cargo[cell.place] = as_wet_share(sum, 1.0f / as_depth_um(sum));
    *as_in_plane(flow, AS_FLUIDITY, cell.place) = fluidity;
    *as_in_plane(flow, AS_DENSITY, cell.place) = density;
    *as_in_plane(flow, AS_PIN, cell.place) = as_pin_at(flow, cell);
    const float spreading = depth * depth * depth * fluidity * density * flow->spreading;
    as_atomic_max(&report->sub_steps,
                  (uint32_t)as_min(spreading * (float)flow->sub_steps / AS_MOST_SPREADING, 1e6f) +
                      1);
    as_report_nearness(cell, report);
}

AS_INLINE void as_gather_cell(const AsFlowing *flow, AsFlowCell cell, AsTileReport *report) {
    float sum = 0.0f;
    bool masked = false;
    for (uint32_t row = 0; row < cell.rows; row++) {
        for (uint32_t column = 0; column < cell.columns; column++) {
            const uint32_t texel = as_texel_of(flow, cell, column, row);
            sum += as_depth_um(as_wet_on(flow, texel));
            masked = masked || (flow->stencil && flow->stencil[texel]);
        }
    }
    const float depth = masked ? -2.0f : sum / (float)(cell.rows * cell.columns);
    *as_in_plane(flow, AS_FIRST_LEVEL, cell.place) = depth + 1.0f;
    *as_in_plane(flow, AS_LATEST_LEVEL, cell.place) = depth + 1.0f;
    *as_in_plane(flow, AS_ROOM, cell.place) = as_max(depth - AS_HOLDING_UM, 0.0f);
    *as_in_plane(flow, AS_FLUIDITY, cell.place) = 0.0f;
    if (depth > AS_HOLDING_UM) {
        as_gather_cargo(flow, cell, depth, report);
    }
}
