#include "sim/def/model_basis.h"

#include "sim/def/corners.h"
#include "sim/def/paper_basis.h"

// The origin moves in whole steps, so that a small edit to a scene does not change its rounding.
#define SPRAY_STEP_M 2.0
#define CLASSIC_STEP_M 64.0

// Floats serve parts that span no more than this well from their middle.
#define COMPACT_M 8.0

typedef struct Bounds {
    AsVector low, high;
} Bounds;

static const Bounds nothing = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static Bounds with_point(Bounds bounds, AsVector point) {
    return (Bounds){as_vector_min(bounds.low, point), as_vector_max(bounds.high, point)};
}

static AsVector middle_of(Bounds bounds) {
    return as_vector_mix(bounds.low, 0.5, bounds.high, 0.5);
}

static Bounds bounds_of_parts(const AsSimDef *def) {
    Bounds bounds = nothing;
    for (int part = 0; part < def->part_count; part++) {
        for (size_t corner = 0; corner < 3 * def->parts[part].triangle_count; corner++) {
            bounds = with_point(bounds, as_corner_of(&def->parts[part], corner / 3, corner));
        }
    }
    return bounds;
}

static Bounds bounds_of_cans(const AsSimDef *def) {
    Bounds bounds = nothing;
    for (const AsCanDef *can = def->cans; can < def->cans + def->can_count; can++) {
        bounds = can->path_rows == 0 ? with_point(bounds, can->position) : bounds;
        for (size_t row = 0; row < can->path_rows; row++) {
            bounds = with_point(bounds, can->path[row].position);
        }
    }
    return bounds;
}

// Where precision matters most. Where it can, it leaves the cans out of account: they come and go
// while a scene runs, and a replay that starts with all of them should round alike.
static AsVector focus_of(const AsSimDef *def) {
    if (def->part_count == 0) {
        const bool has_wall = def->model == AS_MODEL_SPRAY && def->paper.enabled;
        return has_wall || def->can_count == 0 ? def->paper.center : middle_of(bounds_of_cans(def));
    }
    const Bounds parts = bounds_of_parts(def);
    if (def->can_count == 0 || as_vector_length(as_vector_sub(parts.high, parts.low)) < COMPACT_M) {
        return middle_of(parts);
    }
    return as_vector_min(as_vector_max(middle_of(bounds_of_cans(def)), parts.low), parts.high);
}

AsBasis as_model_basis(const AsSimDef *def) {
    const bool is_spray = def->model == AS_MODEL_SPRAY;
    const AsBasis world = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
    AsBasis basis = is_spray ? as_paper_basis(&def->paper) : world;
    const double step = is_spray ? SPRAY_STEP_M : CLASSIC_STEP_M;
    const AsVector way = as_vector_sub(focus_of(def), basis.origin);
    const AsVector steps = {trunc(way.x / step), trunc(way.y / step), trunc(way.z / step)};
    basis.origin = as_vector_mix(basis.origin, 1, steps, step);
    return basis;
}
