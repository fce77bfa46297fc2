// Gives a triangle a frame of its own, and measures it.
#include "sim/geometry/mesh.h"

static double distance2(AsVector a, AsVector b) {
    const AsVector between = as_vector_sub(a, b);
    return as_vector_dot(between, between);
}

AsTriangle as_triangle_of(const AsVector corners[3]) {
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

void as_triangle_corners(const AsTriangle *triangle, AsVec3 corners[3]) {
    corners[0] = triangle->origin;
    corners[1] = as_triangle_point(triangle, triangle->length, 0);
    corners[2] = as_triangle_point(triangle, triangle->apex_x, triangle->apex_y);
}

double as_mesh_area(const AsMeshWork *work) {
    double area = 0;
    for (size_t i = work->first_triangle; i < work->meshes->triangle_count; i++) {
        area += as_triangle_area(&work->meshes->triangles[i]);
    }
    return area;
}
