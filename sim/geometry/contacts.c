// Cuts triangles along the lines where others cross or touch them. Of triangles that lie on each
// other, one keeps the area that they share.
#include "sim/base/array.h"
#include "sim/geometry/faces.h"
#include "sim/geometry/pieces.h"
#include "sim/geometry/touch.h"

#define PARALLEL_COSINE 0.99f
#define GLANCING_SLOPE 0.25f // a steeper edge pierces a plane, and does not run along it

// These bound the work on a tangle in which everything crosses everything. What lies past them is
// left uncut, and so is judged by the whole triangle.
#define MOST_LEAF_VISITS 5e7 // shared out by count, and as many again by area
#define MOST_EXTRA_TRIANGLES 1000000

typedef struct Contacts {
    const AsFaces *faces;
    const AsMeshWork *work;
    const float *margins;
    float slack;
    double area;
} Contacts;

// For the marks on one triangle.
typedef struct Search {
    const Contacts *contacts;
    const AsTriangle *triangle;
    AsFlatPoint outline[3];
    AsVec3 corners[3];
    bool stops_at_contact; // and keeps no marks
    bool has_contact, is_out_of_memory;
    AsMark *marks;
    size_t count, room;
} Search;

static float lowest(const AsVec3 points[3]) {
    return as_min(points[0].z, as_min(points[1].z, points[2].z));
}

static float highest(const AsVec3 points[3]) {
    return as_max(points[0].z, as_max(points[1].z, points[2].z));
}

static void express_in(const AsTriangle *frame, const AsVec3 points[3], AsVec3 local[3]) {
    for (int k = 0; k < 3; k++) {
        local[k] = as_in_triangle_frame(frame, points[k]);
    }
}

static bool is_in_plane(const AsVec3 local[3], float tolerance) {
    return lowest(local) >= -tolerance && highest(local) <= tolerance;
}

static AsFlatPoint flat_between(AsVec3 a, AsVec3 b, float share) {
    return (AsFlatPoint){a.x + (double)share * (b.x - a.x), a.y + (double)share * (b.y - a.y)};
}

// A mark that only touches the triangle's edge cuts nothing, but is a contact unless the two are
// neighbours.
static void offer(Search *search, const AsMark *mark, bool is_neighbour) {
    const Contacts *contacts = search->contacts;
    const double depth = is_neighbour ? contacts->slack : -contacts->faces->tolerance;
    if (!as_mark_reaches(mark, search->outline, 3, depth)) {
        return;
    }
    search->has_contact = true;
    if (search->stops_at_contact) {
        return;
    }
    if (AS_MAKE_ROOM(search->marks, search->room, search->count + 1)) {
        search->marks[search->count++] = *mark;
    } else {
        search->is_out_of_memory = true;
    }
}

static void offer_cover(Search *search, const AsVec3 local[3]) {
    const int turn = as_cross(as_sub(local[1], local[0]), as_sub(local[2], local[0])).z > 0 ? 1 : 2;
    const AsVec3 a = local[0], b = local[turn], c = local[3 - turn];
    offer(search, &(AsMark){{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}, 3}, true);
}

static void offer_crossing(Search *search, const AsVec3 local[3], bool is_neighbour) {
    AsMark mark = {.count = 0};
    for (int k = 0; k < 3; k++) {
        const AsVec3 a = local[k], b = local[(k + 1) % 3];
        if ((a.z < 0) != (b.z < 0)) {
            mark.corners[mark.count++] = flat_between(a, b, a.z / (a.z - b.z));
        }
    }
    offer(search, &mark, is_neighbour);
}

// The stretch of an edge that runs along the plane, no farther from it than `reach`.
static void offer_edge(Search *search, AsVec3 a, AsVec3 b, float reach) {
    const AsVec3 edge = as_sub(b, a);
    if (as_min(a.z, b.z) > reach || as_max(a.z, b.z) < -reach ||
        edge.z * edge.z > GLANCING_SLOPE * GLANCING_SLOPE * as_dot(edge, edge)) {
        return;
    }
    const AsStretch near =
        as_clip_to_slab((AsStretch){0, 1}, -reach - a.z, reach - a.z, as_finite_reciprocal(edge.z));
    offer(search, &(AsMark){{flat_between(a, b, near.begin), flat_between(a, b, near.end)}, 2},
          false);
}

static bool lie_on_each_other(const Search *search, const AsTriangle *other,
                              const AsVec3 local[3]) {
    const AsFaces *faces = search->contacts->faces;
    const bool are_loose =
        faces->at[other->number].has_rim && faces->at[search->triangle->number].has_rim;
    const float tolerance = (float)(are_loose ? faces->loose_tolerance : faces->tolerance);
    if (fabsf(as_dot(as_front_normal(search->triangle), as_front_normal(other))) <
        PARALLEL_COSINE) {
        return false;
    }
    if (is_in_plane(local, tolerance)) {
        return true;
    }
    AsVec3 own[3];
    express_in(other, search->corners, own);
    return is_in_plane(own, tolerance);
}

static bool is_beside(const AsTriangle *triangle, const AsVec3 local[3], float gap) {
    const AsVec3 a = as_inside_edges(triangle, gap, local[0]);
    const AsVec3 b = as_inside_edges(triangle, gap, local[1]);
    const AsVec3 c = as_inside_edges(triangle, gap, local[2]);
    return as_max(a.x, as_max(b.x, c.x)) < 0 || as_max(a.y, as_max(b.y, c.y)) < 0 ||
           as_max(a.z, as_max(b.z, c.z)) < 0;
}

static void meet(Search *search, const AsTriangle *other) {
    const AsFaces *faces = search->contacts->faces;
    const AsTriangle *triangle = search->triangle;
    AsVec3 corners[3], local[3];
    as_triangle_corners(other, corners);
    express_in(triangle, corners, local);
    if (is_beside(triangle, local, (float)faces->tolerance)) {
        return;
    }
    const AsFace *own_face = &faces->at[triangle->number], *face = &faces->at[other->number];
    const float reach = (float)(face->has_rim ? faces->crack : faces->tolerance);
    if (lowest(local) > reach || highest(local) < -reach) {
        return;
    }
    if (lie_on_each_other(search, other, local)) {
        // The earlier patch wins, so that what is left of a doubled sheet faces one way.
        if (face->patch != own_face->patch ? face->patch < own_face->patch
                                           : other->number < triangle->number) {
            offer_cover(search, local);
        }
        return;
    }
    const bool is_neighbour = face->patch == own_face->patch && as_shared_vertices(face, own_face);
    const float skin = search->contacts->work->part->skin;
    if (lowest(local) < -skin && highest(local) > skin) {
        offer_crossing(search, local, is_neighbour);
    }
    for (int k = 0; k < 3 && !is_neighbour; k++) {
        offer_edge(search, local[k], local[(k + 1) % 3], reach);
    }
}

// Whether the box, grown by `margin`, meets both the triangle's bounds and its plane.
static bool is_near(const AsBvhNode *box, float margin, const AsBvhNode *bounds, AsVec3 origin,
                    AsVec3 normal) {
    const AsVec3 above = as_sub(box->low, bounds->high), below = as_sub(bounds->low, box->high);
    if (as_max(as_max(as_max(above.x, above.y), as_max(above.z, below.x)),
               as_max(below.y, below.z)) > margin) {
        return false;
    }
    const AsVec3 half = as_scale(as_sub(box->high, box->low), 0.5f);
    const float height = as_dot(normal, as_sub(as_add(box->low, half), origin));
    return fabsf(height) <=
           margin + fabsf(normal.x) * half.x + fabsf(normal.y) * half.y + fabsf(normal.z) * half.z;
}

static void find_marks(Search *search, const AsTriangle *triangle) {
    const Contacts *contacts = search->contacts;
    const AsMeshes *meshes = contacts->work->meshes;
    const AsPart *part = contacts->work->part;
    search->triangle = triangle;
    search->count = 0;
    search->outline[0] = (AsFlatPoint){0, 0};
    search->outline[1] = (AsFlatPoint){triangle->length, 0};
    search->outline[2] = (AsFlatPoint){triangle->apex_x, triangle->apex_y};
    as_triangle_corners(triangle, search->corners);
    const AsBvhNode bounds = as_triangle_bounds(triangle);
    const AsVec3 normal = as_front_normal(triangle);
    double visits = MOST_LEAF_VISITS * (1.0 / as_mesh_triangle_count(contacts->work) +
                                        as_triangle_area(triangle) / contacts->area);
    for (uint32_t at = part->first_box; at < part->end_box && visits > 0;) {
        const AsBvhNode *box = &meshes->boxes[at];
        if (!is_near(box, contacts->margins[at - part->first_box], &bounds, triangle->origin,
                     normal)) {
            at = box->next;
            continue;
        }
        for (uint32_t i = box->leaf / 8; i < box->leaf / 8 + box->leaf % 8; i++) {
            if (&meshes->triangles[i] != triangle) {
                meet(search, &meshes->triangles[i]);
            }
        }
        if (search->has_contact && search->stops_at_contact) {
            return;
        }
        visits -= box->leaf != 0;
        at++;
    }
}

// The triangles that take the place of those in contact.
typedef struct Pieces {
    const AsTriangle *whole; // that is being cut
    float skin;
    AsTriangle *at;
    size_t count, room, most;
    bool is_out_of_memory;
} Pieces;

static bool keep(Pieces *pieces, const AsTriangle *triangle) {
    if (!AS_MAKE_ROOM(pieces->at, pieces->room, pieces->count + 1)) {
        pieces->is_out_of_memory = true;
        return false;
    }
    pieces->at[pieces->count++] = *triangle;
    return true;
}

static bool keep_piece(void *context, const AsFlatPoint flat[3]) {
    Pieces *pieces = context;
    const AsTriangle *whole = pieces->whole;
    AsVector corners[3];
    for (int k = 0; k < 3; k++) {
        const AsVector offset =
            as_vector_mix(as_widen(whole->x_axis), flat[k].x, as_widen(whole->y_axis), flat[k].y);
        corners[whole->flipped ? 2 - k : k] = as_vector_mix(as_widen(whole->origin), 1, offset, 1);
    }
    AsTriangle piece = as_triangle_of(corners);
    piece.number = whole->number;
    piece.part = whole->part;
    return as_is_too_thin(&piece, pieces->skin) ||
           (pieces->count < pieces->most && keep(pieces, &piece));
}

// Returns how many triangles it has become.
static size_t cut(Search *search, const AsTriangle *triangle, Pieces *pieces) {
    const size_t before = pieces->count;
    find_marks(search, triangle);
    pieces->whole = triangle;
    pieces->most++;
    if (!as_cut_into_pieces(search->outline, search->marks, search->count, search->contacts->slack,
                            keep_piece, pieces)) {
        pieces->count = pieces->most = before; // and so no later triangle is split either
        pieces->most += keep(pieces, triangle);
    }
    return pieces->count - before;
}

static bool replace_with_pieces(const AsFaces *faces, const AsMeshWork *work,
                                const Pieces *pieces) {
    AsMeshes *meshes = work->meshes;
    size_t count = work->first_triangle;
    for (size_t i = work->first_triangle; i < meshes->triangle_count; i++) {
        if (!faces->at[meshes->triangles[i].number].in_contact) {
            meshes->triangles[count++] = meshes->triangles[i];
        }
    }
    meshes->triangle_count = count + pieces->count;
    meshes->triangles =
        as_mesh_resize(meshes->triangles, meshes->triangle_count, sizeof(AsTriangle));
    for (size_t i = 0; meshes->triangles && i < pieces->count; i++) {
        meshes->triangles[count + i] = pieces->at[i];
    }
    return meshes->triangles != NULL;
}

// The part's share of what the scene's limit leaves.
static size_t most_extra_triangles(const AsSimDef *scene) {
    size_t room = AS_MAX_TRIANGLES;
    for (int i = 0; i < scene->part_count; i++) {
        room -= scene->parts[i].triangle_count;
    }
    return (size_t)fmin((double)room / scene->part_count, MOST_EXTRA_TRIANGLES);
}

bool as_faces_cut(AsFaces *faces, const AsMeshWork *work, bool *is_changed, bool *has_dropped) {
    const AsTriangle *triangles = work->meshes->triangles + work->first_triangle;
    const uint32_t count = as_mesh_triangle_count(work);
    float *margins = as_faces_box_margins(faces, work);
    if (!margins) {
        return false;
    }
    const Contacts contacts = {faces, work, margins, (float)(faces->tolerance / 2),
                               as_mesh_area(work)};
    for (uint32_t i = 0; i < faces->count; i++) {
        faces->at[i].in_contact = true; // stays so if it is too thin to have a triangle
    }
#pragma omp parallel for num_threads(work->threads) schedule(dynamic, 256)
    for (uint32_t i = 0; i < count; i++) {
        Search search = {.contacts = &contacts, .stops_at_contact = true};
        find_marks(&search, &triangles[i]);
        faces->at[triangles[i].number].in_contact = search.has_contact;
    }

    Search search = {.contacts = &contacts};
    Pieces pieces = {.skin = work->part->skin, .most = most_extra_triangles(work->scene)};
    *is_changed = *has_dropped = false;
    for (uint32_t i = 0; i < count; i++) {
        AsFace *face = &faces->at[triangles[i].number];
        if (face->in_contact) {
            face->is_dropped = cut(&search, &triangles[i], &pieces) == 0;
            *has_dropped |= face->is_dropped;
            *is_changed = true;
        }
    }
    const bool ok = !search.is_out_of_memory && !pieces.is_out_of_memory &&
                    replace_with_pieces(faces, work, &pieces);
    free(margins);
    free(search.marks);
    free(pieces.at);
    return ok;
}
