// Sorts the parts into bodies (see stance.h), and gives each its tree, its map and its legs.
#pragma once

#include "sim/geometry/mesh.h"

typedef struct AsBodies {
    AsMap still_map;
    uint32_t still_boxes; // which come first, as their map does
    uint32_t moving_count, leg_count;
    double tour_s; // the longest of the parts'; see sim/def/motion.h
    AsBody moving[AS_MAX_PARTS];
    AsLeg *legs; // the owner frees them
} AsBodies;

// For meshes that have the triangles and the boxes of all parts. False if memory runs out.
bool as_bodies_prepare(AsBodies *bodies, AsMeshes *meshes, const AsSimDef *def,
                       const AsBasis *basis, AsPart *parts, int threads);
