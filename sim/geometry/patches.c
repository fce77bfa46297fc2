// Joins faces into patches, across each edge that has exactly two, and gives a patch one facing.
#include "sim/geometry/chains.h"
#include "sim/geometry/faces.h"

// A corner, and the edge that starts there, is numbered 3 * its face + its place in that.
static uint32_t vertex_at(const AsFaces *faces, uint32_t corner, uint32_t steps_on) {
    return faces->at[corner / 3].vertices[(corner + steps_on) % 3];
}

static bool is_same_edge(const AsFaces *faces, uint32_t a, uint32_t b) {
    const uint32_t from = vertex_at(faces, a, 0), to = vertex_at(faces, a, 1);
    return (from == vertex_at(faces, b, 0) && to == vertex_at(faces, b, 1)) ||
           (from == vertex_at(faces, b, 1) && to == vertex_at(faces, b, 0));
}

// Whether the faces at an edge lie on each other, as those of a sheet that is stored once for each
// side do at its rim.
static bool is_fold(const AsFaces *faces, uint32_t a, uint32_t b) {
    const AsVector from = as_face_corner(faces, a / 3, a);
    const AsVector edge = as_vector_sub(as_face_corner(faces, a / 3, a + 1), from);
    const AsVector u =
        as_vector_cross(edge, as_vector_sub(as_face_corner(faces, a / 3, a + 2), from));
    const AsVector v =
        as_vector_cross(edge, as_vector_sub(as_face_corner(faces, b / 3, b + 2), from));
    if (as_vector_dot(u, v) <= 0) {
        return false;
    }
    const double length = as_vector_length(edge);
    const double lesser_height = fmin(as_vector_length(u), as_vector_length(v)) / length;
    const double sine =
        as_vector_length(as_vector_cross(u, v)) / (as_vector_length(u) * as_vector_length(v));
    return lesser_height > faces->tolerance && sine * lesser_height < faces->tolerance;
}

// `first` begins a chain in `sharers` of all the uses of one edge.
static void join_at_edge(AsFaces *faces, const uint32_t *sharers, uint32_t first) {
    const uint32_t second = sharers[first];
    if (second == AS_NOWHERE) {
        faces->at[first / 3].has_rim = true;
    } else if (sharers[second] == AS_NOWHERE && !is_fold(faces, first, second)) {
        faces->at[first / 3].neighbours[first % 3] = second / 3;
        faces->at[second / 3].neighbours[second % 3] = first / 3;
    }
}

static bool find_neighbours(AsFaces *faces) {
    const uint32_t corners = 3 * faces->count;
    const AsChains edges = as_chains_create(corners); // the first use of each
    uint32_t *sharers = calloc(corners, sizeof *sharers);
    bool *is_first = calloc(corners, sizeof *is_first);
    const bool ok = edges.heads && sharers && is_first;
    for (uint32_t corner = 0; ok && corner < corners; corner++) {
        if (faces->at[corner / 3].is_dropped) {
            continue;
        }
        const uint32_t from = vertex_at(faces, corner, 0), to = vertex_at(faces, corner, 1);
        uint32_t *head = as_chain_of(&edges, from + to, from * to, 0);
        uint32_t first = *head;
        while (first != AS_NOWHERE && !is_same_edge(faces, first, corner)) {
            first = edges.next[first];
        }
        is_first[corner] = first == AS_NOWHERE;
        if (is_first[corner]) {
            as_chain_add(&edges, head, corner);
            sharers[corner] = AS_NOWHERE;
        } else {
            sharers[corner] = sharers[first];
            sharers[first] = corner;
        }
    }
    for (uint32_t corner = 0; ok && corner < corners; corner++) {
        if (is_first[corner]) {
            join_at_edge(faces, sharers, corner);
        }
    }
    free(edges.heads);
    free(sharers);
    free(is_first);
    return ok;
}

// Neighbours that face alike walk their edge in opposite directions.
static bool walks_edge(const AsFace *face, uint32_t from, uint32_t to) {
    const uint32_t *at = face->vertices;
    return (at[0] == from && at[1] == to) || (at[1] == from && at[2] == to) ||
           (at[2] == from && at[0] == to);
}

typedef struct Patch {
    uint32_t *members;
    uint32_t count;
    bool is_watertight;
    bool has_two_sides; // as a Möbius strip has not
} Patch;

// Lists the faces that are joined to `seed`, and turns them to agree with it.
static void gather(AsFaces *faces, uint32_t seed, Patch *patch) {
    *patch = (Patch){patch->members, 1, true, true};
    patch->members[0] = faces->at[seed].patch = seed;
    for (uint32_t i = 0; i < patch->count; i++) {
        const AsFace *face = &faces->at[patch->members[i]];
        for (int k = 0; k < 3; k++) {
            if (face->neighbours[k] == AS_NOWHERE) {
                patch->is_watertight = false;
                continue;
            }
            AsFace *next = &faces->at[face->neighbours[k]];
            const bool must_turn =
                face->is_turned != walks_edge(next, face->vertices[k], face->vertices[(k + 1) % 3]);
            if (next->patch == AS_NOWHERE) {
                next->patch = seed;
                next->is_turned = must_turn;
                patch->members[patch->count++] = face->neighbours[k];
            }
            patch->has_two_sides &= next->is_turned == must_turn;
        }
    }
}

// Makes the patch face as most of its area was wound, and notes which side it shuts in.
static void settle(AsFaces *faces, const Patch *patch) {
    const AsVector hub = as_face_corner(faces, patch->members[0], 0);
    double area = 0, turned_area = 0, volume = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const uint32_t face = patch->members[i];
        const AsVector first = as_face_corner(faces, face, 0);
        const AsVector normal =
            as_vector_cross(as_vector_sub(as_face_corner(faces, face, 1), first),
                            as_vector_sub(as_face_corner(faces, face, 2), first));
        const double own_area = sqrt(as_vector_dot(normal, normal)) / 2;
        const bool is_turned = faces->at[face].is_turned;
        area += own_area;
        turned_area += is_turned ? own_area : 0;
        volume += as_vector_dot(as_vector_sub(first, hub), normal) / (is_turned ? -6 : 6);
    }
    const bool turns_all = turned_area > area / 2;
    const bool is_solid =
        patch->is_watertight && patch->has_two_sides && fabs(volume) > faces->tolerance * area;
    const AsSide inner_side = (volume > 0) != turns_all ? AS_BACK : AS_FRONT;
    for (uint32_t i = 0; i < patch->count; i++) {
        AsFace *face = &faces->at[patch->members[i]];
        face->is_turned = patch->has_two_sides && face->is_turned != turns_all;
        face->enclosed_side = (uint8_t)(is_solid ? inner_side : AS_NEITHER_SIDE);
    }
}

bool as_faces_join(AsFaces *faces) {
    for (AsFace *face = faces->at; face < faces->at + faces->count; face++) {
        *face = (AsFace){.vertices = {face->vertices[0], face->vertices[1], face->vertices[2]},
                         .neighbours = {AS_NOWHERE, AS_NOWHERE, AS_NOWHERE},
                         .patch = AS_NOWHERE,
                         .is_dropped = face->is_dropped};
    }
    Patch patch = {.members = calloc(faces->count, sizeof *patch.members)};
    const bool ok = patch.members && find_neighbours(faces);
    for (uint32_t seed = 0; ok && seed < faces->count; seed++) {
        if (faces->at[seed].patch == AS_NOWHERE && !faces->at[seed].is_dropped) {
            gather(faces, seed, &patch);
            settle(faces, &patch);
        }
    }
    free(patch.members);
    return ok;
}
