// Feels for the parts and the wall, as a planner of paths does.
#include "sim/geometry/map/offsets.h"
#include "sim/world/state.h"

static double height_over_wall(const AsSim *sim, AsVector place) {
    return sim->def.paper.enabled ? as_point_in(&sim->paper.basis, place).z : (double)INFINITY;
}

// Only boxes that could hold something nearer are opened, so a small `most` makes it quick.
static float distance_to_parts(const AsPartsView *parts, AsVec3 point, float most) {
    float least2 = most * most;
    for (uint32_t at = 0; at < parts->box_count;) {
        const AsBvhNode *box = &parts->boxes[at];
        const bool is_near = as_distance2_to_box(box, point) < least2;
        at = is_near ? at + 1 : box->next;
        for (uint32_t i = box->leaf / 8; is_near && i < box->leaf / 8 + box->leaf % 8; i++) {
            const AsTriangle *triangle = &parts->triangles[i];
            const AsVec3 offset = as_from_triangle(triangle, as_in_triangle_frame(triangle, point));
            least2 = as_min(least2, as_dot(offset, offset));
        }
    }
    return least2 < most * most ? as_sqrt(least2) : INFINITY;
}

double as_sim_clearance(const AsSim *sim, AsVector place, double most) {
    const AsPartsView parts = as_parts_host_view(&sim->parts);
    const AsVec3 point = as_narrow(as_point_in(&sim->model_basis, place));
    return fmin(fmin(most, height_over_wall(sim, place)),
                distance_to_parts(&parts, point, (float)most));
}

bool as_sim_is_in_sight(const AsSim *sim, AsVector from, AsVector to) {
    const AsPartsView parts = as_parts_host_view(&sim->parts);
    const AsTouch touch = as_first_touch(&parts, as_narrow(as_point_in(&sim->model_basis, from)),
                                         as_narrow(as_point_in(&sim->model_basis, to)));
    return touch.triangle == AS_NOWHERE && height_over_wall(sim, from) > 0 &&
           height_over_wall(sim, to) > 0;
}
