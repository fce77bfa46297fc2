// The wall and the parts, for the host to try paths against. Places have the world's axes and count
// from as_sim_origin, as everywhere in this folder.
#pragma once

#include "sim/device_view.h"

typedef struct AsBounds {
    AsVec3 low, high;
} AsBounds;

typedef struct AsObstacles {
    AsPaperView paper;
    AsPartsView parts;
    AsMoment now;
    AsBounds subject; // round the parts, or the paper if there are none
} AsObstacles;

AsObstacles as_obstacles_of(const AsSim *sim);

float as_height_over_wall(const AsObstacles *obstacles, AsVec3 place); // infinite without one
// The share of a straight path that comes before any surface: 1 if all of it is free.
float as_free_share(const AsObstacles *obstacles, AsVec3 from, AsVec3 to);
bool as_is_in_part(const AsObstacles *obstacles, AsVec3 place);

AsBounds as_bounds_with(AsBounds bounds, AsVec3 place);
#define AS_NO_BOUNDS ((AsBounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
