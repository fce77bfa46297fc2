#include "sim/model_frame.h"

#include "sim/paper.h"
#include "sim/parts/corners.h"

// The origin moves in whole steps, so that a small edit to a scene does not change its rounding.
#define SPRAY_STEP_M 2.0
#define CLASSIC_STEP_M 64.0

static AsVector middle_of_parts(const AsSimDef *def) {
    AsVector low = {INFINITY, INFINITY, INFINITY};
    AsVector high = {-INFINITY, -INFINITY, -INFINITY};
    for (const AsPartDef *part = def->parts; part < def->parts + def->part_count; part++) {
        for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
            const AsVector place = as_corner_of(part, corner / 3, corner);
            low = as_vector_min(low, place);
            high = as_vector_max(high, place);
        }
    }
    return as_vector_mix(low, 0.5, high, 0.5);
}

// Where precision matters most.
static AsVector focus_of(const AsSimDef *def) {
    if (def->part_count > 0) {
        return middle_of_parts(def);
    }
    if (def->can_count == 0 || (def->model == AS_MODEL_SPRAY && def->paper.enabled)) {
        return def->paper.center;
    }
    return def->cans[0].path_rows > 0 ? def->cans[0].path[0].position : def->cans[0].position;
}

AsFrame as_model_frame(const AsSimDef *def) {
    const bool is_spray = def->model == AS_MODEL_SPRAY;
    const AsFrame world = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};
    AsFrame frame = is_spray ? as_paper_frame(&def->paper) : world;
    const double step = is_spray ? SPRAY_STEP_M : CLASSIC_STEP_M;
    const AsVector way = as_vector_sub(focus_of(def), frame.origin);
    const AsVector steps = {trunc(way.x / step), trunc(way.y / step), trunc(way.z / step)};
    frame.origin = as_vector_mix(frame.origin, 1, steps, step);
    return frame;
}
