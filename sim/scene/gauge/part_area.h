// The surface of a part that is measured: what lies in its box, faces the right way, and is not
// in or against the wall.
#pragma once

#include "sim/scene/state.h"

#define ON_THE_WALL 2e-4 // m; a droplet this near to the wall sticks to that first

typedef struct PartArea {
    AsSim *sim;
    int part;
    AsPartInfo info;
    AsVector low, high; // within the part's bounds
    AsVector center;    // as the user gave it, or NaN
    AsVector facing;
    double least_cosine;
    AsVector wall_point, wall_normal; // the normal is 0 without a paper
    double rounding;                  // facets' corners that should meet are nearer than this
} PartArea;

PartArea part_area_of(const AsScene *scene, AsSim *sim, int part);

AsVector facet_middle(const AsFacet *facet);

// A facet is in or out as a whole, by its middle.
bool part_area_holds(const PartArea *area, const AsFacet *facet);

// Refuses settings that leave nothing of a part to measure.
bool part_areas_check(const AsScene *scene, AsSim *sim, AsError *error);
