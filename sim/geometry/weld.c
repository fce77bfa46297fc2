// Joins vertices that nearly coincide, and drops the faces that are then flat or repeated.
#include "sim/geometry/chains.h"
#include "sim/geometry/faces.h"

// Vertices are found through a grid. With cells this large, most are far from any other cell.
#define CELL_IN_TOLERANCES 16

static int64_t cell_of(double coordinate, double tolerance) {
    // The offset keeps round numbers such as 0 off the cells' borders.
    const double cell = coordinate / (CELL_IN_TOLERANCES * tolerance) + 0.37;
    return (int64_t)floor(fabs(cell) < 1e15 ? cell : 0); // a stray vertex may be anywhere
}

// The first of the kept vertices that lies within the tolerance of this one, or else itself. So no
// vertex moves by more than that, however many lie in a row.
static uint32_t first_near(const AsFaces *faces, const AsChains *kept, uint32_t vertex) {
    const double reach = faces->tolerance;
    const AsVector at = as_own_vertex(faces->def, vertex);
    const int64_t low[] = {cell_of(at.x - reach, reach), cell_of(at.y - reach, reach),
                           cell_of(at.z - reach, reach)};
    const int64_t high[] = {cell_of(at.x + reach, reach), cell_of(at.y + reach, reach),
                            cell_of(at.z + reach, reach)};
    uint32_t first = vertex;
    for (int corner = 0; corner < 8; corner++) {
        const int64_t x = low[0] + (corner & 1), y = low[1] + (corner >> 1 & 1),
                      z = low[2] + (corner >> 2);
        if (x > high[0] || y > high[1] || z > high[2]) {
            continue;
        }
        for (uint32_t other = *as_chain_of(kept, (uint32_t)x, (uint32_t)y, (uint32_t)z);
             other != AS_NOWHERE; other = kept->next[other]) {
            const AsVector gap = as_vector_sub(as_own_vertex(faces->def, other), at);
            first = other < first && as_vector_dot(gap, gap) <= reach * reach ? other : first;
        }
    }
    return first;
}

static bool weld_vertices(AsFaces *faces) {
    const AsPartDef *def = faces->def;
    const AsChains kept = as_chains_create(def->vertex_count);
    uint32_t *welded = calloc(def->vertex_count, sizeof *welded);
    const bool ok = kept.heads && welded;
    for (uint32_t vertex = 0; ok && vertex < def->vertex_count; vertex++) {
        welded[vertex] = first_near(faces, &kept, vertex);
        if (welded[vertex] == vertex) {
            const AsVector at = as_own_vertex(def, vertex);
            as_chain_add(&kept,
                         as_chain_of(&kept, (uint32_t)cell_of(at.x, faces->tolerance),
                                     (uint32_t)cell_of(at.y, faces->tolerance),
                                     (uint32_t)cell_of(at.z, faces->tolerance)),
                         vertex);
        }
    }
    for (size_t i = 0; ok && i < 3 * def->triangle_count; i++) {
        faces->at[i / 3].vertices[i % 3] = welded[def->triangles[i]];
    }
    free(kept.heads);
    free(welded);
    return ok;
}

static bool drop_repeats(AsFaces *faces) {
    const AsChains kept = as_chains_create(faces->count);
    for (uint32_t i = 0; kept.heads && i < faces->count; i++) {
        AsFace *face = &faces->at[i];
        const uint32_t a = face->vertices[0], b = face->vertices[1], c = face->vertices[2];
        uint32_t *head = as_chain_of(&kept, a + b + c, a ^ b ^ c, a * b * c); // in any order
        face->is_dropped = a == b || b == c || c == a;
        for (uint32_t other = *head; other != AS_NOWHERE; other = kept.next[other]) {
            face->is_dropped |= as_shared_vertices(face, &faces->at[other]) == 3;
        }
        if (!face->is_dropped) {
            as_chain_add(&kept, head, i);
        }
    }
    const bool ok = kept.heads != NULL;
    free(kept.heads);
    return ok;
}

bool as_faces_weld(AsFaces *faces) {
    return weld_vertices(faces) && drop_repeats(faces);
}
