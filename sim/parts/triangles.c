// Gives each triangle a frame of its own, and finds out whether the mesh is closed.
#include "sim/error.h"
#include "sim/parts/edges.h"
#include "sim/parts/mesh.h"

// Of the largest coordinate: some 30 times what a float rounds away.
#define SKIN_SHARE 2e-6

// 0 unless the mesh is closed. Negative if the triangles' fronts face inwards.
static double enclosed_volume(const AsPartDef *def) {
    const AsVector hub = as_corner_of(def, 0, 0);
    uint64_t unmatched = 0;
    double volume = 0;
    for (size_t i = 0; i < def->triangle_count; i++) {
        AsVector spokes[3];
        for (size_t k = 0; k < 3; k++) {
            const AsEdge edge = as_edge_from(def, i, k);
            unmatched += edge.forwards - edge.backwards;
            spokes[k] = as_vector_sub(as_corner_of(def, i, k), hub);
        }
        volume += as_vector_dot(spokes[0], as_vector_cross(spokes[1], spokes[2])) / 6;
    }
    return unmatched == 0 ? volume : 0;
}

// Sets the bounds in the world, and returns the skin.
static double measure(const AsPartDef *def, const AsFrame *frame, AsPartInfo *info) {
    AsVector low = as_corner_of(def, 0, 0);
    AsVector high = low;
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        const AsVector at = as_corner_of(def, i / 3, i);
        low = as_vector_min(low, at);
        high = as_vector_max(high, at);
    }
    info->low = low;
    info->high = high;
    const AsVector middle = as_point_in(frame, as_vector_mix(low, 0.5, high, 0.5));
    return SKIN_SHARE * (as_vector_length(middle) + as_vector_length(as_vector_sub(high, low)));
}

static double distance2(AsVector a, AsVector b) {
    const AsVector between = as_vector_sub(a, b);
    return as_vector_dot(between, between);
}

// One with no area gets no height.
static AsTriangle triangle_of(const AsVector corners[3]) {
    int apex = 0;
    double longest2 = 0;
    for (int k = 0; k < 3; k++) {
        const double opposite2 = distance2(corners[(k + 1) % 3], corners[(k + 2) % 3]);
        apex = opposite2 > longest2 ? k : apex;
        longest2 = fmax(opposite2, longest2);
    }
    const AsVector next = corners[(apex + 1) % 3];
    const AsVector last = corners[(apex + 2) % 3];
    const bool flipped = distance2(last, corners[apex]) < distance2(next, corners[apex]);
    const AsVector origin = flipped ? last : next;
    const AsVector x_axis =
        as_vector_unit(as_vector_sub(flipped ? next : last, origin), (AsVector){1, 0, 0});
    const AsVector to_apex = as_vector_sub(corners[apex], origin);
    const double length = sqrt(longest2);
    const double x = as_vector_dot(to_apex, x_axis);
    const AsVector rise = as_vector_mix(to_apex, 1, x_axis, -x);
    const double y = sqrt(as_vector_dot(rise, rise));
    return (AsTriangle){.origin = as_narrow(origin),
                        .length = (float)length,
                        .x_axis = as_narrow(x_axis),
                        .apex_x = (float)fmax(x, 0),
                        .y_axis = as_narrow(as_vector_unit(rise, (AsVector){0, 1, 0})),
                        .apex_y = (float)y,
                        .flipped = flipped,
                        .blunt = x * (length - x) - y * y > length * y};
}

AsVec3 as_triangle_point(const AsTriangle *triangle, float x, float y) {
    return as_add_scaled(as_add_scaled(triangle->origin, triangle->x_axis, x), triangle->y_axis, y);
}

bool as_mesh_add_triangles(const AsMeshWork *work, const AsFrame *frame, AsError *error) {
    const AsPartDef *def = &work->scene->parts[work->number];
    AsMeshes *meshes = work->meshes;
    meshes->triangles = as_mesh_resize(
        meshes->triangles, meshes->triangle_count + def->triangle_count, sizeof(AsTriangle));
    if (!meshes->triangles) {
        return as_mesh_out_of_memory(work, error);
    }
    const double skin = measure(def, frame, work->info);
    double area = 0;
    for (size_t i = 0; i < def->triangle_count; i++) {
        const AsVector corners[] = {as_point_in(frame, as_corner_of(def, i, 0)),
                                    as_point_in(frame, as_corner_of(def, i, 1)),
                                    as_point_in(frame, as_corner_of(def, i, 2))};
        AsTriangle triangle = triangle_of(corners);
        if (triangle.apex_y > 0.25 * skin) { // the neighbours' skins cover a thinner one
            triangle.number = (uint32_t)i;
            triangle.part = (uint8_t)work->number;
            meshes->triangles[meshes->triangle_count++] = triangle;
            area += 0.5 * triangle.length * triangle.apex_y;
        }
    }
    if (area == 0) {
        return as_refuse(error, "part", work->number, "mesh",
                         "no triangle of the mesh is wider than %.2g m, the least that counts at "
                         "its size and distance from the middle of the scene",
                         0.25 * skin);
    }

    // A sheet that is listed once for each side is closed too, but holds nothing.
    const double volume = enclosed_volume(def);
    const bool closed = fabs(volume) > skin * area;
    for (size_t i = work->first_triangle; i < meshes->triangle_count; i++) {
        meshes->triangles[i].sides = closed ? 1 : 2;
        meshes->triangles[i].flipped ^= closed && volume < 0;
    }
    work->part->skin = (float)skin;
    work->info->triangles = meshes->triangle_count - work->first_triangle;
    work->info->closed = closed;
    work->info->area_m2 = closed ? area : 2 * area;
    return true;
}
