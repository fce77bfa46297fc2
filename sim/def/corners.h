// The corners of a part's triangles, as its definition gives them. They count on round a triangle.
#pragma once

#include "sim/base/vector.h"

// These two count from the part's position.
static inline AsVector as_own_vertex(const AsPartDef *def, size_t vertex) {
    const float *xyz = def->vertices + 3 * vertex;
    return (AsVector){xyz[0], xyz[1], xyz[2]};
}

static inline AsVector as_own_corner(const AsPartDef *def, size_t triangle, size_t corner) {
    return as_own_vertex(def, def->triangles[3 * triangle + corner % 3]);
}

// In the world.
static inline AsVector as_corner_of(const AsPartDef *def, size_t triangle, size_t corner) {
    return as_vector_mix(def->position, 1, as_own_corner(def, triangle, corner), 1);
}
