#include "app/part.h"

#include "app/input_file.h"
#include "app/text.h"
#include "sim/error.h"
#include "sim/vector.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

// In metres.
#define SMALLEST 0.001
#define SMALLEST_USUAL 0.005
#define LARGEST_USUAL 5.0
#define LARGEST_WITHOUT_UNITS 20.0
#define LARGEST 100.0

const char *const unit_names[] = {"m", "cm", "mm", "in", NULL};
static const double metres_in[UNITS_COUNT] = {1, 0.01, 0.001, 0.0254};

// Of the triangles: a file may have stray vertices.
static double longest_side(const Mesh *mesh) {
    double longest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            const float value = mesh->vertices[3 * (size_t)mesh->triangles[i] + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        longest = fmax(longest, (double)high - low);
    }
    return longest;
}

static void place(Mesh *mesh, const Placement *placement) {
    const AsVector turn = placement->rotation_deg, shift = placement->position;
    const double angles[] = {turn.x * M_PI / 180, turn.y * M_PI / 180, turn.z * M_PI / 180};
    const double cosines[] = {cos(angles[0]), cos(angles[1]), cos(angles[2])};
    const double sines[] = {sin(angles[0]), sin(angles[1]), sin(angles[2])};
    const double scale = metres_in[placement->units];
    for (float *vertex = mesh->vertices; vertex < mesh->vertices + 3 * mesh->vertex_count;
         vertex += 3) {
        double point[] = {scale * vertex[0], scale * vertex[1], scale * vertex[2]};
        for (int axis = 0; axis < 3; axis++) {
            const double a = point[(axis + 1) % 3], b = point[(axis + 2) % 3];
            point[(axis + 1) % 3] = a * cosines[axis] - b * sines[axis];
            point[(axis + 2) % 3] = a * sines[axis] + b * cosines[axis];
        }
        vertex[0] = (float)(point[0] + shift.x);
        vertex[1] = (float)(point[1] + shift.y);
        vertex[2] = (float)(point[2] + shift.z);
    }
}

static bool same_placement(const Placement *a, const Placement *b) {
    return a->units == b->units && as_vector_same(a->position, b->position) &&
           as_vector_same(a->rotation_deg, b->rotation_deg);
}

static PlacedMesh *with_warnings(PlacedMesh *placed, Warnings *warnings) {
    for (int i = 0; i < placed->warnings.count; i++) {
        warnings_add(warnings, "%s", placed->warnings.messages[i]);
    }
    return placed;
}

PlacedMesh *placed_mesh_load(FILE *stream, const char *file, const Placement *placement,
                             PlacedMesh *earlier, Warnings *warnings, AsError *error) {
    struct stat status;
    const bool is_on_disk = stat(file, &status) == 0;
    const uint64_t stamp = is_on_disk ? input_stamp(0, &status) : 0;
    if (is_on_disk && earlier && earlier->stamp == stamp &&
        same_placement(&earlier->placement, placement)) {
        earlier->users++;
        return with_warnings(earlier, warnings);
    }
    PlacedMesh *placed = malloc(sizeof *placed);
    if (!placed) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *placed = (PlacedMesh){.placement = *placement, .stamp = stamp, .users = 1};
    if (!mesh_read(stream, file, &placed->mesh, &placed->warnings, error)) {
        placed_mesh_release(placed);
        return NULL;
    }
    placed->size = longest_side(&placed->mesh);
    place(&placed->mesh, placement);
    return with_warnings(placed, warnings);
}

void placed_mesh_release(PlacedMesh *placed) {
    if (placed && --placed->users == 0) {
        mesh_free(&placed->mesh);
        free(placed);
    }
}

static bool is_usual(double size) {
    return size >= SMALLEST_USUAL && size <= LARGEST_USUAL;
}

bool placed_mesh_check_size(const PlacedMesh *placed, const char *name, bool has_units,
                            Warnings *warnings, AsError *error) {
    const MeshUnits units = placed->placement.units;
    const double size = placed->size * metres_in[units];
    if (is_usual(size)) {
        return true;
    }
    char doubt[300] = "";
    text_append(doubt, sizeof doubt, "is %.3g m across with units = %s", size, unit_names[units]);
    for (MeshUnits other = 0; other < UNITS_COUNT; other++) {
        if (is_usual(placed->size * metres_in[other])) {
            text_append(doubt, sizeof doubt, "; units = %s would make it %.3g m", unit_names[other],
                        placed->size * metres_in[other]);
        }
    }
    if (size < SMALLEST || size >= (has_units ? LARGEST : LARGEST_WITHOUT_UNITS)) {
        return as_fail(error, AS_BAD_INPUT,
                       "the part %s; allowed is from %g m to under %g m, or %g m if units is given",
                       doubt, SMALLEST, LARGEST_WITHOUT_UNITS, LARGEST);
    }
    warnings_add(warnings, "part %s %s", name, doubt);
    return true;
}
