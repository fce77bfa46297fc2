// The surface to be covered, as spots a few millimetres apart. Unlike a mesh's triangles, they are
// of one size, and do not care about cracks, T-junctions or the order of a file.
#pragma once

#include "sim/base/vector.h"

typedef struct Spot {
    AsVector place, normal;
    double area;
    bool is_creased; // it holds surface that faces very different ways, as on an edge
} Spot;

typedef struct Spots {
    Spot *at;
    size_t count, room;
    double pitch; // how far apart they are

    // A spot's neighbours are those near it with no crease in between, and itself.
    uint32_t *neighbours;
    uint32_t *starts; // of each spot's neighbours, and the end of the last one's
    size_t neighbour_room;
} Spots;

bool spots_find_neighbours(Spots *spots); // false if memory runs out
void spots_free(Spots *spots);

static inline double squared_distance(AsVector a, AsVector b) {
    return as_vector_dot(as_vector_sub(a, b), as_vector_sub(a, b));
}

// Between two unit vectors, in radians.
static inline double angle_between(AsVector a, AsVector b) {
    return acos(fmax(fmin(as_vector_dot(a, b), 1), -1));
}

// Two unit vectors that are square to a third, and to each other.
typedef struct Tangents {
    AsVector first, second;
} Tangents;

static inline Tangents tangents_of(AsVector normal) {
    const AsVector first =
        as_vector_unit(as_vector_cross(normal, as_axis((as_nearest_axis(normal) + 1) % 3)), normal);
    return (Tangents){first, as_vector_cross(normal, first)};
}

static inline AsVector tangent_at(Tangents tangents, double angle) {
    return as_vector_mix(tangents.first, cos(angle), tangents.second, sin(angle));
}
