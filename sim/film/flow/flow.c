#include "sim/film/flow/flow.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define SURFACE_TENSION 0.028 // N/m, of a paint with organic solvents

#define CREEPING_SPEED 3e-5 // m/s, of a bead into its foot; chosen by eye

#define STILL_FLUX 2e-8 // m2/s; a drip that is fed less moves by under 0.1 mm/s, and gels

// Finer cells would need more sub-steps than a frame has time for.
#define LEAST_CELL_SIZE 0.0009
#define LEAST_SUB_STEPS 6
#define MOST_SUB_STEPS 64

// Paint that is n times thicker than this takes one step in n frames, and so runs alike, if slower.
#define THICK_VISCOSITY 1.0
#define MOST_FRAMES_IN_A_STEP 600

static uint32_t tiles_along(uint32_t cells) {
    return (cells + AS_TILE_SIDE - 1) / AS_TILE_SIDE;
}

AsFlowGrid as_flow_grid(int columns, int rows, double texel_size) {
    AsFlowGrid grid = {.side =
                           (uint32_t)fmin(ceil(LEAST_CELL_SIZE / texel_size), fmin(columns, rows))};
    grid.columns = (uint32_t)columns / grid.side;
    grid.rows = (uint32_t)rows / grid.side;
    grid.tile_columns = tiles_along(grid.columns);
    grid.tile_rows = tiles_along(grid.rows);
    return grid;
}

size_t as_tiles_in(AsFlowGrid grid) {
    return (size_t)grid.tile_columns * grid.tile_rows;
}

static uint32_t stride_of(AsFlowGrid grid) {
    return (grid.tile_columns + 1) * AS_TILE_SIDE;
}

static size_t plane_cells(AsFlowGrid grid) {
    return ((size_t)grid.tile_rows * AS_TILE_SIDE + 2) * stride_of(grid) + AS_TILE_SIDE;
}

uint64_t as_flow_bytes(AsFlowGrid grid) {
    return plane_cells(grid) * AS_CELL_PLANES * sizeof(float) +
           as_tiles_in(grid) * (1 + sizeof(uint32_t) + sizeof(AsFlowReport));
}

bool as_flow_allocate(AsFlow *flow, AsDevice *device, AsError *error) {
    const size_t tiles = as_tiles_in(flow->grid);
    flow->tiles = calloc(tiles, sizeof *flow->tiles);
    flow->listed = calloc(tiles, 1);
    flow->woken = calloc(tiles, 1);
    return ((flow->tiles && flow->listed && flow->woken) ||
            as_fail(error, AS_BAD_INPUT, "out of memory for the paper")) &&
           as_buffer_create(device, &flow->wakes, AS_BUFFER_RESIDENT, tiles, error);
}

static bool allocate_planes(AsFlow *flow, AsDevice *device, AsError *error) {
    const size_t cells = plane_cells(flow->grid), tiles = as_tiles_in(flow->grid);
    if (as_buffer_create(device, &flow->planes, AS_BUFFER_RESIDENT,
                         cells * AS_CELL_PLANES * sizeof(float), error) &&
        as_buffer_create(device, &flow->table, AS_BUFFER_TABLE, tiles * sizeof(uint32_t), error) &&
        as_buffer_create(device, &flow->reports, AS_BUFFER_COUNTERS, tiles * sizeof(AsFlowReport),
                         error)) {
        return true;
    }
    error->status = AS_FAILED; // there was room when the scene began
    return false;
}

void as_flow_destroy(AsFlow *flow, AsDevice *device) {
    as_buffer_destroy(device, &flow->wakes);
    as_buffer_destroy(device, &flow->planes);
    as_buffer_destroy(device, &flow->table);
    as_buffer_destroy(device, &flow->reports);
    free(flow->tiles);
    free(flow->listed);
    free(flow->woken);
}

static void list_tile(AsFlow *flow, uint32_t tile) {
    if (!flow->listed[tile]) {
        flow->listed[tile] = true;
        flow->tiles[flow->state.awake++] = tile;
    }
}

static void list_with_neighbours(AsFlow *flow, uint32_t tile, uint32_t sides) {
    const uint32_t columns = flow->grid.tile_columns, x = tile % columns, y = tile / columns;
    list_tile(flow, tile);
    list_tile(flow, sides >> AS_UPWARD & 1 && y > 0 ? tile - columns : tile);
    list_tile(flow, sides >> AS_LEFTWARD & 1 && x > 0 ? tile - 1 : tile);
    list_tile(flow, sides >> AS_RIGHTWARD & 1 && x + 1 < columns ? tile + 1 : tile);
    list_tile(flow,
              sides >> AS_DOWNWARD & 1 && y + 1 < flow->grid.tile_rows ? tile + columns : tile);
}

static void empty_list(AsFlow *flow) {
    while (flow->state.awake > 0) {
        flow->listed[flow->tiles[--flow->state.awake]] = false;
    }
}

void as_flow_set(AsFlow *flow, AsFlowState state, const uint32_t *tiles) {
    empty_list(flow);
    flow->state = state;
    flow->state.awake = 0;
    for (uint32_t i = 0; i < state.awake; i++) {
        list_tile(flow, tiles[i]);
    }
}

bool as_flow_wake(AsFlow *flow, const AsDevice *device, AsError *error) {
    const size_t tiles = as_tiles_in(flow->grid);
    if (!as_buffer_read(device, &flow->wakes, 0, tiles, flow->woken, error)) {
        return false;
    }
    for (uint32_t tile = 0; tile < tiles; tile++) {
        if (flow->woken[tile]) {
            flow->state.waits = flow->state.waited = 0;
            list_with_neighbours(flow, tile, (1U << AS_CELL_SIDES) - 1);
        }
    }
    return as_buffer_zero(device, &flow->wakes, tiles, error) && as_device_wait(device, error);
}

// Depths are in um, and lengths in cells.
static void set_forces(AsFlowing *view, uint32_t frames) {
    const AsVec3 gravity = view->film.rules.gravity;
    const double size = 1e-6 * view->film.texel_um * view->film.grid.side;
    const double mobility = 1e-18 * frames / (3.0 * AS_FRAMES_PER_SECOND * view->sub_steps * size);
    const double pulls[AS_CELL_SIDES] = {gravity.x, gravity.y, -gravity.x, -gravity.y};
    const double along = hypot(pulls[0], pulls[1]), sum = fabs(pulls[0]) + fabs(pulls[1]);
    view->creeping = (float)(CREEPING_SPEED / size / (AS_FRAMES_PER_SECOND * view->sub_steps));
    view->still_um = (float)(1e6 * STILL_FLUX / (size * AS_FRAMES_PER_SECOND));
    view->cell_size = (float)size;
    view->spreading = (float)(mobility * fmax(gravity.z, 0) / size);
    view->levelling = (float)(mobility * SURFACE_TENSION / pow(size, 3));
    for (int axis = 0; axis < 2; axis++) {
        view->sliding[axis] = (float)(1e6 * mobility * pulls[axis]);
        view->downhill[axis] = along > 0 ? (float)(pulls[axis] / along) : 0;
    }
    for (int side = 0; side < AS_CELL_SIDES; side++) {
        view->budgets[side] = (float)(along > 0 ? 0.1 + 0.6 * fmax(pulls[side], 0) / sum : 0.25);
        view->sheds[side] = pulls[side] > 0.1 * along || gravity.z > along;
    }
}

static bool launch(const AsDevice *device, const AsFlowing *view, AsError *error) {
    bool done = as_launch_on_flow(device, AS_FLOW_STIR, view, error) &&
                as_launch_on_paper(device, AS_PASS_STIR, &view->film, error) &&
                as_launch_on_flow(device, AS_FLOW_GATHER, view, error);
    for (uint32_t step = 0; done && step < view->sub_steps; step++) {
        done = as_launch_on_flow(device, AS_FLOW_BEND, view, error) &&
               as_launch_on_flow(device, AS_FLOW_CROSS, view, error) &&
               as_launch_on_flow(device, AS_FLOW_LEVEL, view, error);
    }
    return done && as_launch_on_flow(device, AS_FLOW_CARRY, view, error) &&
           as_launch_on_flow(device, AS_FLOW_CLOSE, view, error);
}

static uint32_t frames_for(uint32_t fluidity_bits) {
    const double frames = 1 / (THICK_VISCOSITY * as_float_of(fluidity_bits));
    return (uint32_t)fmax(1, fmin(frames, MOST_FRAMES_IN_A_STEP));
}

// Paint can circle in a bead that stands still, so all sleep once no depth changes. Paint for which
// the step was too short has yet to show whether it moves.
static void take_reports(AsFlow *flow) {
    AsFlowState *state = &flow->state;
    const uint32_t *tiles = flow->table.host, count = state->awake, frames = state->waits + 1;
    const AsFlowReport *reports = flow->reports.host;
    AsFlowReport all = {0};
    uint64_t shed = 0;
    empty_list(flow);
    for (uint32_t slot = 0; slot < count; slot++) {
        const AsFlowReport *report = &reports[slot];
        const bool is_slower = report->fluidity > 0 && frames_for(report->fluidity) >= 2 * frames;
        all.news |= report->news | (is_slower ? AS_CHANGES : 0);
        shed += report->shed;
        if (report->news & AS_FLOWS || is_slower) {
            all.sub_steps = (uint32_t)fmax(all.sub_steps, report->sub_steps);
            all.fluidity = (uint32_t)fmax(all.fluidity, report->fluidity);
            list_with_neighbours(flow, tiles[slot], report->news);
        }
    }
    state->shed_um += (double)shed * flow->grid.side * flow->grid.side / AS_SHED_PER_UM;
    state->waits = all.fluidity > 0 ? frames_for(all.fluidity) - 1 : 0;
    state->waited = 0;
    state->sub_steps = all.sub_steps * (state->waits + 1) / frames;
    if (!(all.news & AS_CHANGES)) {
        empty_list(flow);
    }
}

bool as_flow_step(AsFlow *flow, AsDevice *device, const AsCoating *film, const uint8_t *stencil,
                  AsError *error) {
    const uint32_t count = flow->state.awake;
    if (count == 0) {
        return true;
    }
    if (flow->state.waited < flow->state.waits) {
        flow->state.waited++;
        return true;
    }
    if (flow->reports.bytes == 0 && !allocate_planes(flow, device, error)) {
        return false;
    }
    AsFlowing view = {
        .film = *film,
        .stencil = stencil,
        .tiles = flow->table.device,
        .reports = flow->reports.device,
        .tile_count = count,
        .sub_steps = (uint32_t)fmin(fmax(flow->state.sub_steps, LEAST_SUB_STEPS), MOST_SUB_STEPS),
        .planes = flow->planes.device,
        .stride = stride_of(flow->grid),
        .plane_cells = (uint32_t)plane_cells(flow->grid)};
    set_forces(&view, flow->state.waits + 1);
    const size_t table_bytes = count * sizeof *flow->tiles;
    const size_t report_bytes = count * sizeof(AsFlowReport);
    memcpy(flow->table.host, flow->tiles, table_bytes);
    if (!as_buffer_send(device, &flow->table, table_bytes, error) ||
        !as_buffer_zero(device, &flow->reports, report_bytes, error) ||
        !launch(device, &view, error) ||
        !as_buffer_fetch(device, &flow->reports, report_bytes, error) ||
        !as_buffer_fetch(device, &flow->table, table_bytes, error) ||
        !as_device_wait(device, error)) {
        return false;
    }
    take_reports(flow);
    return true;
}
