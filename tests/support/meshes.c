#include "tests/support/meshes.h"

#include "sim/base/array.h"
#include "sim/base/random.h"
#include "sim/base/vector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Squares of a grid on some faces of the cube from -1 to 1, starting with the one towards +z.
static AsPartDef cube_faces(int faces, int cuts) {
    const size_t side = (size_t)cuts + 1;
    AsPartDef mesh = as_part_def_default();
    float *vertices = calloc(3 * side * side * (size_t)faces, sizeof *vertices);
    uint32_t *triangles = calloc(6 * side * side * (size_t)faces, sizeof *triangles);
    if (!vertices || !triangles) {
        abort();
    }
    for (int face = 0; face < faces; face++) {
        const float sign = face < 3 ? 1 : -1;
        for (int i = 0; i < (int)(side * side); i++) {
            const int column = i % (int)side;
            const int row = i / (int)side;
            const uint32_t at = (uint32_t)mesh.vertex_count++;
            float *vertex = vertices + 3 * (size_t)at;
            vertex[face % 3] = sign * (float)(2 * column - cuts) / (float)cuts;
            vertex[(face + 1) % 3] = (float)(2 * row - cuts) / (float)cuts;
            vertex[(face + 2) % 3] = sign;
            const uint32_t above = at + (uint32_t)side;
            const uint32_t square[] = {at, at + 1, above + 1, at, above + 1, above};
            for (int k = 0; k < 6 && column < cuts && row < cuts; k++) {
                triangles[3 * mesh.triangle_count + (size_t)k] = square[k];
            }
            mesh.triangle_count += column < cuts && row < cuts ? 2 : 0;
        }
    }
    mesh.vertices = vertices;
    mesh.triangles = triangles;
    return mesh;
}

static void place(const AsPartDef *mesh, size_t vertex, AsVector center, AsVector scale) {
    float *at = (float *)mesh->vertices + 3 * vertex;
    at[0] = (float)(center.x + scale.x * at[0]);
    at[1] = (float)(center.y + scale.y * at[1]);
    at[2] = (float)(center.z + scale.z * at[2]);
}

AsPartDef mesh_plate(AsVector center, double width, double height, int cuts) {
    const AsPartDef mesh = cube_faces(1, cuts);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        place(&mesh, i, center, (AsVector){width / 2, height / 2, 0});
    }
    return mesh;
}

AsPartDef mesh_box(AsVector center, double side, int cuts) {
    const AsPartDef mesh = cube_faces(6, cuts);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        place(&mesh, i, center, (AsVector){side / 2, side / 2, side / 2});
    }
    return mesh;
}

AsPartDef mesh_sphere(AsVector center, double radius, double bumps, int cuts) {
    const AsPartDef mesh = cube_faces(6, cuts);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        const AsVector at = {mesh.vertices[3 * i], mesh.vertices[3 * i + 1],
                             mesh.vertices[3 * i + 2]};
        const double shrink = 1 / sqrt(at.x * at.x + at.y * at.y + at.z * at.z);
        const double swell = 1 + bumps * sin(7 * at.x * shrink) * sin(7 * at.y * shrink);
        const double scale = radius * shrink * swell;
        place(&mesh, i, center, (AsVector){scale, scale, scale});
    }
    return mesh;
}

void mesh_discard(AsPartDef *mesh) {
    free((void *)mesh->vertices);
    free((void *)mesh->triangles);
}

static double chance(Soup *soup) {
    return as_random_unit(1, soup->seed++);
}

static AsVector random_vector(Soup *soup) {
    const double x = chance(soup), y = chance(soup), z = chance(soup);
    return (AsVector){2 * x - 1, 2 * y - 1, 2 * z - 1};
}

static AsVector sum(AsVector a, AsVector b) {
    return as_vector_mix(a, 1, b, 1);
}

void soup_discard(Soup *soup) {
    free(soup->triangles);
}

double soup_area(const Soup *soup, size_t first) {
    double area = 0;
    for (size_t i = first; i < soup->count; i++) {
        const AsVector *at = soup->triangles[i];
        area += as_vector_length(
            as_vector_cross(as_vector_sub(at[1], at[0]), as_vector_sub(at[2], at[0])));
    }
    return area / 2;
}

AsPartDef soup_part(const Soup *soup) {
    AsVec3 *vertices = calloc(3 * soup->count, sizeof *vertices);
    uint32_t *triangles = calloc(3 * soup->count, sizeof *triangles);
    if (!vertices || !triangles) {
        abort();
    }
    for (uint32_t i = 0; i < 3 * soup->count; i++) {
        vertices[i] = as_narrow(soup->triangles[i / 3][i % 3]);
        triangles[i] = i;
    }
    AsPartDef part = as_part_def_default();
    part.vertices = (const float *)vertices;
    part.vertex_count = 3 * soup->count;
    part.triangles = triangles;
    part.triangle_count = soup->count;
    return part;
}

void soup_add_triangle(Soup *soup, AsVector a, AsVector b, AsVector c) {
    if (!AS_MAKE_ROOM(soup->triangles, soup->room, soup->count + 1)) {
        abort();
    }
    memcpy(soup->triangles[soup->count++], (AsVector[]){a, b, c}, sizeof *soup->triangles);
}

void soup_add_rectangle(Soup *soup, AsVector corner, AsVector along, AsVector across) {
    const AsVector far = sum(sum(corner, along), across);
    soup_add_triangle(soup, corner, sum(corner, along), far);
    soup_add_triangle(soup, corner, far, sum(corner, across));
}

void soup_add_box(Soup *soup, AsVector low, AsVector high) {
    const AsVector size = as_vector_sub(high, low);
    const AsVector edges[] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int axis = 0; axis < 3; axis++) {
        const AsVector u = edges[(axis + 1) % 3], v = edges[(axis + 2) % 3];
        soup_add_rectangle(soup, low, v, u);
        soup_add_rectangle(soup, sum(low, edges[axis]), u, v);
    }
}

static AsVector lathed(const double point[2], double turns) {
    return (AsVector){point[0] * cos(2 * AS_PI * turns), point[0] * sin(2 * AS_PI * turns),
                      point[1]};
}

void soup_add_lathed(Soup *soup, const double (*profile)[2], int points, int segments) {
    for (int i = 1; i < points; i++) {
        for (int k = 0; k < segments; k++) {
            const double from = (double)k / segments, to = (k + 1.0) / segments;
            const AsVector first = lathed(profile[i - 1], from), far = lathed(profile[i], to);
            soup_add_triangle(soup, first, lathed(profile[i - 1], to), far);
            soup_add_triangle(soup, first, far, lathed(profile[i], from));
        }
    }
}

void soup_split(Soup *soup) {
    for (size_t i = soup->count; i-- > 0;) {
        if (chance(soup) < 0.5) {
            AsVector *at = soup->triangles[i];
            const int k = (int)(3 * chance(soup));
            const double share = 0.1 + 0.8 * chance(soup);
            const AsVector end = at[(k + 1) % 3];
            at[(k + 1) % 3] = as_vector_mix(at[k], 1 - share, end, share);
            soup_add_triangle(soup, at[(k + 1) % 3], end, at[(k + 2) % 3]);
        }
    }
}

void soup_reverse(Soup *soup) {
    for (size_t i = 0; i < soup->count; i++) {
        if (chance(soup) < 0.5) {
            const AsVector first = soup->triangles[i][0];
            soup->triangles[i][0] = soup->triangles[i][1];
            soup->triangles[i][1] = first;
        }
    }
}

void soup_repeat(Soup *soup) {
    for (size_t i = soup->count; i-- > 0;) {
        const AsVector *at = soup->triangles[i];
        const double way = chance(soup);
        if (way < 0.4) {
            soup_add_triangle(soup, at[1], at[way < 0.2 ? 2 : 0], at[way < 0.2 ? 0 : 2]);
        } else if (way < 0.6) {
            soup_add_triangle(soup, at[0], at[1], as_vector_mix(at[0], 0.5, at[1], 0.5));
        }
    }
}

void soup_shuffle(Soup *soup) {
    for (size_t i = 1; i < soup->count; i++) {
        AsVector *other = soup->triangles[(size_t)(chance(soup) * (double)i)];
        for (int k = 0; k < 3; k++) {
            const AsVector corner = other[k];
            other[k] = soup->triangles[i][k];
            soup->triangles[i][k] = corner;
        }
    }
}

void soup_jitter(Soup *soup, double most) {
    for (size_t i = 0; i < 3 * soup->count; i++) {
        AsVector *corner = &soup->triangles[i / 3][i % 3];
        *corner = as_vector_mix(*corner, 1, random_vector(soup), most);
    }
}

void soup_turn(Soup *soup) {
    AsBasis frame = {.x = as_vector_unit(random_vector(soup), as_axis(0))};
    frame.y = as_vector_unit(as_vector_cross(frame.x, random_vector(soup)), as_axis(1));
    frame.z = as_vector_cross(frame.x, frame.y);
    for (size_t i = 0; i < 3 * soup->count; i++) {
        soup->triangles[i / 3][i % 3] = as_direction_in(&frame, soup->triangles[i / 3][i % 3]);
    }
}
