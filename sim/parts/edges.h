// A mesh's edges, known by where they lie: files such as STL share no vertices.
#ifndef AS_PARTS_EDGES_H
#define AS_PARTS_EDGES_H

#include "sim/parts/corners.h"

static inline uint64_t as_hash_point(uint64_t hash, AsVector point) {
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = axis == 0 ? point.x : axis == 1 ? point.y : point.z;
        hash = (hash ^ as_bits_of((float)coordinate + 0.0f)) * 0xbf58476d1ce4e5b9U; // -0 becomes 0
        hash ^= hash >> 29;
    }
    return hash;
}

// Hashes of an edge, walked the triangle's way and the other. In a closed mesh every edge is walked
// as often one way as the other, so their differences add up to 0.
typedef struct AsEdge {
    uint64_t forwards, backwards;
} AsEdge;

static inline AsEdge as_edge_from(const AsPartDef *def, size_t triangle, size_t corner) {
    const AsVector from = as_own_corner(def, triangle, corner);
    const AsVector to = as_own_corner(def, triangle, corner + 1);
    return (AsEdge){as_hash_point(as_hash_point(1, from), to),
                    as_hash_point(as_hash_point(1, to), from)};
}

#endif
