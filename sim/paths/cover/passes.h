// Lays passes over a surface: spots are sorted into faces (faces.h), planes cut each face at even
// distances along the surface (levels.h), the cuts are followed (tracks.h), and the gun is aimed at
// them (aim.h). route.h then joins the passes into one path.
#pragma once

#include "sim/paths/cover/aim.h"
#include "sim/paths/cover/layout.h"
#include "sim/paths/orientation.h"

typedef struct GunPose {
    AsVector nozzle;
    Orientation orientation;
} GunPose;

// A piece is the way from one pose of a pass to the next, and has the number of the first.
typedef struct Pass {
    size_t first, last; // poses
} Pass;

typedef struct Passes {
    GunPose *poses;
    size_t pose_count, pose_room;
    Pass *at;
    size_t count, room;
} Passes;

// Adds passes over the spots that are `wanted`. A face that its other new passes already spray
// gets none. False if memory runs out.
bool passes_lay(Passes *passes, const Spots *spots, const bool *wanted, const Layout *layout,
                const Aiming *aiming);
void passes_free(Passes *passes);

static inline AsVector gun_target(const GunPose *pose, double standoff) {
    return as_vector_mix(pose->nozzle, 1, pose->orientation.aim, standoff);
}
