#include "sim/air/pushes.h"

static bool has_room_for_push(AsVec3 cell) {
    const AsVec3 out = as_sub(cell, as_vec3(AS_BOX_MIDDLE, AS_BOX_MIDDLE, AS_BOX_MIDDLE));
    return as_max(as_max(fabsf(out.x), fabsf(out.y)), fabsf(out.z)) < AS_BOX_MIDDLE - AS_PUSH_CELLS;
}

// Keeps the strongest, if there are too many.
static void keep_push(AsAirProblem *problem, AsPush push) {
    AsPush *weakest = problem->pushes;
    for (AsPush *other = weakest; other < problem->pushes + problem->push_count; other++) {
        weakest = as_length(other->thrust) < as_length(weakest->thrust) ? other : weakest;
    }
    if (problem->push_count < AS_MOST_PUSHES) {
        problem->pushes[problem->push_count++] = push;
    } else if (as_length(push.thrust) > as_length(weakest->thrust)) {
        *weakest = push;
    }
}

// The side of a square with a cell's cross-section.
static float width_across(AsVec3 widths, AsVec3 way) {
    const float along = as_dot(as_vec3(way.x * way.x, way.y * way.y, way.z * way.z), widths);
    return as_sqrt(widths.x * widths.y * widths.z / along);
}

// A jet keeps its momentum, so that is handed over inside the box, once the jet has grown as wide
// as the push or come half way, unless a surface has stopped it before.
static void add_push(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast,
                     AsVec3 axis, float thrust) {
    const AsAirBox *box = &problem->box;
    const AsVec3 nozzle = as_nozzle_of(blast), way = as_into_box(box, axis);
    const AsVec3 to_middle = as_sub(as_add_scaled(box->origin, box->z_axis, box->length), nozzle);
    if (as_length(as_cross(to_middle, axis)) > 2 * box->length) {
        return;
    }
    const float first = as_max(as_dot(to_middle, axis) - 2 * box->length, 0);
    const float last =
        as_min(first + 4 * box->length,
               AS_LONGEST_BOX * as_open_share(scene, nozzle, as_scale(axis, AS_LONGEST_BOX)));
    const float step = box->length / AS_BOX_SIDE;
    for (int i = 0; first + (float)i * step < last; i++) {
        const float reach = first + (float)i * step;
        const AsBoxIndex index = as_cells_to(box, as_add_scaled(nozzle, axis, reach));
        const bool has_grown = AS_JET_SPREAD * (reach + blast->origin_distance) >
                               1.2f * box->length * width_across(index.widths, way);
        if (has_room_for_push(index.cells) &&
            (has_grown || reach > 0.5f * as_min(last, box->length))) {
            keep_push(problem, (AsPush){index.cells, as_scale(way, thrust)});
            return;
        }
    }
}

void as_add_pushes(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast) {
    const int side = blast->fan_reach > 0;
    const float thrust = AS_UNIT_THRUST * blast->jet.strength * blast->jet.strength * blast->jets /
                         (float)(1 + 2 * side);
    for (int i = -side; i <= side && thrust > 0; i++) {
        add_push(problem, scene, blast, as_sub_axis(blast, 0.6f * (float)i * blast->fan_reach),
                 thrust);
    }
}
