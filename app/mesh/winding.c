#include "app/mesh/winding.h"

#include "sim/parts/edges.h"

#include <stdlib.h>

#define NO_NEIGHBOUR UINT32_MAX

typedef struct EdgeUse {
    uint64_t edge;
    uint32_t corner; // 3 * its triangle + where in that it begins
    bool is_forwards;
} EdgeUse;

typedef struct Face {
    uint32_t neighbours[3];
    bool disagrees[3];
    bool is_reached, is_turned;
} Face;

// Spares most meshes the search for neighbours.
static bool is_closed(const AsPartDef *def) {
    uint64_t unmatched = 0;
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        const AsEdge edge = as_edge_from(def, i / 3, i);
        unmatched += edge.forwards - edge.backwards;
    }
    return unmatched == 0;
}

static int by_edge(const void *a, const void *b) {
    const EdgeUse *first = a, *second = b;
    return (first->edge > second->edge) - (first->edge < second->edge);
}

static void link_pair(const AsPartDef *def, EdgeUse a, EdgeUse b, Face *faces) {
    const bool is_listed_twice = as_vector_same(as_corner_of(def, a.corner / 3, a.corner + 2),
                                                as_corner_of(def, b.corner / 3, b.corner + 2));
    if (!is_listed_twice) {
        faces[a.corner / 3].neighbours[a.corner % 3] = b.corner / 3;
        faces[a.corner / 3].disagrees[a.corner % 3] = a.is_forwards == b.is_forwards;
    }
}

// An edge with more than two triangles says nothing of which way they should face.
static bool find_neighbours(const AsPartDef *def, Face *faces) {
    const size_t count = 3 * def->triangle_count;
    EdgeUse *uses = calloc(count, sizeof *uses);
    if (!uses) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const AsEdge edge = as_edge_from(def, i / 3, i);
        uses[i] =
            (EdgeUse){edge.forwards + edge.backwards, (uint32_t)i, edge.forwards < edge.backwards};
        faces[i / 3].neighbours[i % 3] = NO_NEIGHBOUR;
    }
    qsort(uses, count, sizeof *uses, by_edge);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && uses[end].edge == uses[first].edge) {
            end++;
        }
        if (end - first == 2) {
            link_pair(def, uses[first], uses[first + 1], faces);
            link_pair(def, uses[first + 1], uses[first], faces);
        }
    }
    free(uses);
    return true;
}

static double twice_area(const AsPartDef *def, size_t triangle) {
    const AsVector origin = as_corner_of(def, triangle, 0);
    return as_vector_length(as_vector_cross(as_vector_sub(as_corner_of(def, triangle, 1), origin),
                                            as_vector_sub(as_corner_of(def, triangle, 2), origin)));
}

// Makes all that is joined to the seed agree with most of it, unless it has only one side, as a
// Möbius strip does. `shell` has room for every triangle.
static void settle_shell(const AsPartDef *def, Face *faces, uint32_t seed, uint32_t *shell) {
    size_t count = 0;
    shell[count++] = seed;
    faces[seed].is_reached = true;
    double turned_lead = 0;
    bool has_two_sides = true;
    for (size_t i = 0; i < count; i++) {
        const Face *face = &faces[shell[i]];
        turned_lead += (face->is_turned ? 1 : -1) * twice_area(def, shell[i]);
        for (int k = 0; k < 3; k++) {
            if (face->neighbours[k] == NO_NEIGHBOUR) {
                continue;
            }
            Face *next = &faces[face->neighbours[k]];
            const bool must_turn = face->is_turned != face->disagrees[k];
            if (!next->is_reached) {
                next->is_reached = true;
                next->is_turned = must_turn;
                shell[count++] = face->neighbours[k];
            }
            has_two_sides = has_two_sides && next->is_turned == must_turn;
        }
    }
    for (size_t i = 0; i < count; i++) {
        Face *face = &faces[shell[i]];
        face->is_turned = has_two_sides && face->is_turned != (turned_lead > 0);
    }
}

static size_t turn_over(Mesh *mesh, const Face *faces) {
    size_t turned = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (faces[i].is_turned) {
            uint32_t *corners = mesh->triangles + 3 * i;
            const uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
            turned++;
        }
    }
    return turned;
}

bool mesh_mend_winding(Mesh *mesh, size_t *turned) {
    *turned = 0;
    const AsPartDef def = {.vertices = mesh->vertices,
                           .triangles = mesh->triangles,
                           .triangle_count = mesh->triangle_count};
    if (def.triangle_count == 0 || is_closed(&def)) {
        return true;
    }
    Face *faces = calloc(def.triangle_count, sizeof *faces);
    uint32_t *shell = calloc(def.triangle_count, sizeof *shell);
    const bool ok = faces && shell && find_neighbours(&def, faces);
    if (ok) {
        for (uint32_t seed = 0; seed < def.triangle_count; seed++) {
            if (!faces[seed].is_reached) {
                settle_shell(&def, faces, seed, shell);
            }
        }
        *turned = turn_over(mesh, faces);
    }
    free(faces);
    free(shell);
    return ok;
}
