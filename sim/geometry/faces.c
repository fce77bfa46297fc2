// Takes a part's faces through the steps that faces.h describes.
#include "sim/geometry/faces.h"

#include "sim/base/error.h"
#include "sim/def/motion.h"

#include <float.h>
#include <stdlib.h>

// Of the largest coordinate: some 30 times what a float rounds away.
#define SKIN_SHARE 2e-6

// Each is a share of the part's size, up to a length in metres. The tolerance is well over the
// rounding of six digits and well under the thickness of sheet metal. Cracks come from faces that
// were meshed apart, which stray from their common edge by about a thousandth of the size.
#define TOLERANCE_SHARE 5e-5
#define MOST_TOLERANCE 1e-4
#define CRACK_SHARE 2e-3
#define MOST_CRACK 1e-3
#define MOST_CRACK_IN_TRIANGLES 0.25

// Nothing finer than a small droplet matters to paint, unless the triangles are nearly that fine.
#define DROPLET 2e-5
#define MOST_SHARE_OF_TRIANGLE 0.02

typedef struct Extent {
    double area;
    double size; // twice the reach from the middle of its area, which no turn or other mesh changes
} Extent;

static Extent extent_of(const AsPartDef *def) {
    AsVector moment = {0};
    double area = 0;
    for (size_t i = 0; i < def->triangle_count; i++) {
        const AsVector a = as_own_corner(def, i, 0), b = as_own_corner(def, i, 1),
                       c = as_own_corner(def, i, 2);
        const AsVector normal = as_vector_cross(as_vector_sub(b, a), as_vector_sub(c, a));
        const double weight = sqrt(as_vector_dot(normal, normal)) / 6; // of each corner
        moment =
            as_vector_mix(moment, 1, as_vector_mix(as_vector_mix(a, 1, b, 1), 1, c, 1), weight);
        area += 3 * weight;
    }
    double reach2 = 0;
    for (size_t i = 0; area > 0 && i < 3 * def->triangle_count; i++) {
        const AsVector offset = as_vector_mix(as_own_corner(def, i / 3, i), 1, moment, -1 / area);
        const double distance2 = as_vector_dot(offset, offset);
        reach2 = distance2 > reach2 ? distance2 : reach2;
    }
    return (Extent){area, 2 * sqrt(reach2)};
}

// How much farther from the origin than at rest its motion may take a part's middle.
static double excursion_of(const AsPartDef *def, const AsBasis *basis, AsVector middle) {
    if (!as_part_moves(def)) {
        return 0;
    }
    const AsVector pivot = as_point_in(basis, as_pivot_of(def));
    double farthest = as_vector_length(pivot);
    for (size_t row = 0; row < def->path_rows; row++) {
        farthest = fmax(farthest, as_vector_length(as_point_in(basis, def->path[row].position)));
    }
    return farthest + as_vector_length(as_vector_sub(middle, pivot)) - as_vector_length(middle);
}

// Sets the bounds, and the lengths that follow from the part's size and from the precision of
// floats where it lies.
static void measure(AsFaces *faces, const AsMeshWork *work, const AsBasis *basis) {
    const AsPartDef *def = faces->def;
    AsVector low = as_own_corner(def, 0, 0);
    AsVector high = low;
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        const AsVector at = as_own_corner(def, i / 3, i);
        low = as_vector_min(low, at);
        high = as_vector_max(high, at);
    }
    AsPartInfo *info = work->info;
    info->low = as_vector_mix(def->position, 1, low, 1);
    info->high = as_vector_mix(def->position, 1, high, 1);
    const AsVector middle = as_point_in(basis, as_vector_mix(info->low, 0.5, info->high, 0.5));
    const double skin = SKIN_SHARE * (as_vector_length(middle) + excursion_of(def, basis, middle) +
                                      as_vector_length(as_vector_sub(high, low)));
    work->part->skin = (float)skin;

    const double rounding = FLT_EPSILON * fmax(as_vector_length(low), as_vector_length(high));
    const Extent extent = extent_of(def);
    const double by_size = fmin(TOLERANCE_SHARE * extent.size, MOST_TOLERANCE);
    const double triangle = sqrt(extent.area / faces->count);
    const double by_paint = fmin(DROPLET, MOST_SHARE_OF_TRIANGLE * triangle);
    faces->tolerance = fmax(fmax(by_size, by_paint), fmax(skin, rounding));
    const double widest = fmin(MOST_CRACK, MOST_CRACK_IN_TRIANGLES * triangle);
    faces->crack = fmax(fmin(CRACK_SHARE * extent.size, widest), faces->tolerance);
    faces->loose_tolerance = fmax(fmin(faces->crack, MOST_TOLERANCE), faces->tolerance);
}

// Makes the part's triangles anew from its faces.
static bool make_triangles(const AsFaces *faces, const AsMeshWork *work, const AsBasis *basis) {
    AsMeshes *meshes = work->meshes;
    meshes->triangle_count = work->first_triangle;
    meshes->triangles = as_mesh_resize(meshes->triangles, meshes->triangle_count + faces->count,
                                       sizeof(AsTriangle));
    for (uint32_t i = 0; meshes->triangles && i < faces->count; i++) {
        AsVector corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = as_point_in(
                basis, as_vector_mix(faces->def->position, 1, as_face_corner(faces, i, k), 1));
        }
        AsTriangle triangle = as_triangle_of(corners);
        triangle.number = i;
        triangle.part = (uint8_t)work->number;
        triangle.flipped ^= faces->at[i].is_turned;
        if (!faces->at[i].is_dropped && !as_is_too_thin(&triangle, work->part->skin)) {
            meshes->triangles[meshes->triangle_count++] = triangle;
        }
    }
    return meshes->triangles != NULL;
}

float *as_faces_box_margins(const AsFaces *faces, const AsMeshWork *work) {
    const uint32_t first = work->part->first_box;
    const AsBvhNode *boxes = work->meshes->boxes + first;
    float *margins = calloc(work->part->end_box - first, sizeof *margins);
    for (uint32_t at = work->part->end_box - first; margins && at-- > 0;) {
        const uint32_t leaf = boxes[at].leaf;
        margins[at] = leaf != 0 ? (float)faces->tolerance
                                : as_max(margins[at + 1], margins[boxes[at + 1].next - first]);
        for (uint32_t i = leaf / 8; i < leaf / 8 + leaf % 8; i++) {
            if (faces->at[work->meshes->triangles[i].number].has_rim) {
                margins[at] = (float)faces->crack;
            }
        }
    }
    return margins;
}

static bool sort_into_boxes(const AsFaces *faces, const AsMeshWork *work, AsError *error) {
    if (as_mesh_triangle_count(work) == 0) {
        return as_refuse(error, "part", work->number, "mesh",
                         "no triangle of the mesh is wider than %.2g m, the least that counts at "
                         "its size and distance from the middle of the scene",
                         faces->tolerance);
    }
    return as_mesh_add_boxes(work, error);
}

// Dropping a face that others cover can join those round it into a larger patch, so the first time
// that any is dropped, all is done once more.
static bool join_and_cut(AsFaces *faces, const AsMeshWork *work, const AsBasis *basis,
                         AsError *error) {
    bool is_changed = false, has_dropped = true;
    for (int pass = 0; pass < 2 && has_dropped; pass++) {
        if (!as_faces_join(faces) || !make_triangles(faces, work, basis)) {
            return as_mesh_out_of_memory(work, error);
        }
        as_mesh_report(work, (1.0 + pass) / 3);
        if (!sort_into_boxes(faces, work, error)) {
            return false;
        }
        if (!as_faces_cut(faces, work, &is_changed, &has_dropped)) {
            return as_mesh_out_of_memory(work, error);
        }
    }
    return !is_changed || sort_into_boxes(faces, work, error);
}

static bool choose_sides(const AsFaces *faces, const AsMeshWork *work, AsError *error) {
    bool is_changed = false;
    if (!as_faces_choose_sides(faces, work, &is_changed)) {
        return as_mesh_out_of_memory(work, error);
    }
    return !is_changed || sort_into_boxes(faces, work, error);
}

static void sum_up(AsFaces *faces, const AsMeshWork *work) {
    double areas[3] = {0}; // by the number of sides
    for (size_t i = work->first_triangle; i < work->meshes->triangle_count; i++) {
        const AsTriangle *triangle = &work->meshes->triangles[i];
        areas[triangle->sides] += as_triangle_area(triangle);
        work->info->triangles += !faces->at[triangle->number].is_counted;
        faces->at[triangle->number].is_counted = true;
    }
    work->info->closed = areas[1] > areas[2];
    work->info->area_m2 = areas[1] + 2 * areas[2];
}

bool as_mesh_add_triangles(const AsMeshWork *work, const AsBasis *basis, AsError *error) {
    const AsPartDef *def = &work->scene->parts[work->number];
    AsFaces faces = {.def = def,
                     .at = calloc(def->triangle_count, sizeof(AsFace)),
                     .count = (uint32_t)def->triangle_count};
    measure(&faces, work, basis);
    if (!faces.at || !as_faces_weld(&faces)) {
        free(faces.at);
        return as_mesh_out_of_memory(work, error);
    }
    const bool ok = join_and_cut(&faces, work, basis, error) && choose_sides(&faces, work, error);
    if (ok) {
        sum_up(&faces, work);
    }
    free(faces.at);
    return ok;
}
