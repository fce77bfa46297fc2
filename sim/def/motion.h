// How a part moves, in double precision and in the world. Kernels have their own form of this in
// sim/geometry/motion/stance.h.
#pragma once

#include "sim/base/vector.h"

static inline bool as_part_moves(const AsPartDef *part) {
    return part->spin_rpm != 0 || part->path_rows > 0;
}

bool as_parts_move(const AsSimDef *def); // any of them
bool as_same_motion(const AsPartDef *a, const AsPartDef *b);

// In the world, at rest.
static inline AsVector as_pivot_of(const AsPartDef *part) {
    return as_vector_mix(part->position, 1, part->pivot, 1);
}

AsQuaternion as_quaternion_unit(AsQuaternion turn);

// The shorter way from one orientation to another: its axis, as long as its angle in radians.
AsVector as_turn_between(AsQuaternion from, AsQuaternion to);

// By then the part has shown all its poses: its path has ended, and it has spun round once more.
double as_part_tour_s(const AsPartDef *part);

// Visits the corners of a part's triangles in the world. One that moves is visited in many poses
// from all over its tour, and if it is finely meshed, with only some corners in each.
typedef void AsCornerVisitor(void *context, AsVector corner);
void as_visit_corners_on_tour(const AsPartDef *part, AsCornerVisitor *visit, void *context);

static inline AsVector as_posed(const AsPartPose *pose, AsVector at_rest) {
    const AsVector flat = as_vector_mix(pose->x, at_rest.x, pose->y, at_rest.y);
    return as_vector_mix(pose->origin, 1, as_vector_mix(flat, 1, pose->z, at_rest.z), 1);
}

// Where a place in the world is in the part's own frame.
static inline AsVector as_unposed(const AsPartPose *pose, AsVector place) {
    return as_point_in(&(AsBasis){pose->origin, pose->x, pose->y, pose->z}, place);
}
