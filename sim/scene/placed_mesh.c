#include "sim/scene/placed_mesh.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>

// In metres.
#define SMALLEST 0.001
#define SMALLEST_USUAL 0.005
#define LARGEST_USUAL 5.0
#define LARGEST_WITHOUT_UNITS 20.0
#define LARGEST 100.0

// Floats lose detail in a part that is farther than this from the origin, so its vertices are then
// counted from its middle.
#define FAR_IN_SIZES 4

const char *const unit_names[] = {"auto", "m", "cm", "mm", "in", NULL};
static const double metres_in[UNITS_COUNT] = {1, 1, 0.01, 0.001, 0.0254};

// Of the triangles: a file may have stray vertices.
static void find_bounds(const Mesh *mesh, AsVector *low, AsVector *high) {
    *low = (AsVector){INFINITY, INFINITY, INFINITY};
    *high = (AsVector){-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const AsVector vertex = mesh->vertices[mesh->triangles[i / 3][i % 3]];
        *low = as_vector_min(*low, vertex);
        *high = as_vector_max(*high, vertex);
    }
}

// Takes the file's coordinates to the scene's.
typedef struct Transform {
    double scale, cosines[3], sines[3];
    AsVector shift;
} Transform;

static Transform transform_of(const Placement *placement, double unit_m) {
    const AsVector turn = placement->rotation_deg;
    const double angles[] = {turn.x * M_PI / 180, turn.y * M_PI / 180, turn.z * M_PI / 180};
    return (Transform){unit_m,
                       {cos(angles[0]), cos(angles[1]), cos(angles[2])},
                       {sin(angles[0]), sin(angles[1]), sin(angles[2])},
                       placement->position};
}

static AsVector transformed(const Transform *by, AsVector vertex) {
    double point[] = {by->scale * vertex.x, by->scale * vertex.y, by->scale * vertex.z};
    for (int axis = 0; axis < 3; axis++) {
        const double a = point[(axis + 1) % 3], b = point[(axis + 2) % 3];
        point[(axis + 1) % 3] = a * by->cosines[axis] - b * by->sines[axis];
        point[(axis + 2) % 3] = a * by->sines[axis] + b * by->cosines[axis];
    }
    return as_vector_mix((AsVector){point[0], point[1], point[2]}, 1, by->shift, 1);
}

static double unit_in_force(const Mesh *mesh, MeshUnits units) {
    return !isnan(mesh->unit_m) && (units == UNITS_AUTO || mesh->unit_is_final) ? mesh->unit_m
                                                                                : metres_in[units];
}

static bool place(PlacedMesh *placed, AsError *error) {
    Mesh *mesh = &placed->mesh;
    placed->vertices = calloc(mesh->vertex_count, sizeof *placed->vertices);
    if (!placed->vertices) {
        return as_fail(error, AS_BAD_INPUT, "the mesh does not fit in memory");
    }
    AsVector low, high;
    find_bounds(mesh, &low, &high);
    placed->size = fmax(fmax(high.x - low.x, high.y - low.y), high.z - low.z);
    placed->unit_m = unit_in_force(mesh, placed->placement.units);
    const Transform transform = transform_of(&placed->placement, placed->unit_m);
    const AsVector middle = transformed(&transform, as_vector_mix(low, 0.5, high, 0.5));
    const bool is_far = as_vector_length(middle) > FAR_IN_SIZES * transform.scale * placed->size;
    placed->position = is_far ? middle : (AsVector){0};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const AsVector at = transformed(&transform, mesh->vertices[i]);
        float *xyz = placed->vertices[i];
        xyz[0] = (float)(at.x - placed->position.x);
        xyz[1] = (float)(at.y - placed->position.y);
        xyz[2] = (float)(at.z - placed->position.z);
    }
    if (!mesh->is_converted) {
        free(mesh->vertices);
        mesh->vertices = NULL;
    }
    return true;
}

static bool same_placement(const Placement *a, const Placement *b) {
    return a->units == b->units && as_vector_same(a->position, b->position) &&
           as_vector_same(a->rotation_deg, b->rotation_deg);
}

static bool take_side_prints(PlacedMesh *placed, const AsSceneSource *source, AsError *error) {
    const Mesh *mesh = &placed->mesh;
    placed->side_prints = calloc(mesh->side_file_count + 1, sizeof *placed->side_prints);
    for (size_t i = 0; placed->side_prints && i < mesh->side_file_count; i++) {
        placed->side_prints[i] = fingerprint_take(source, mesh->side_files[i]);
    }
    return placed->side_prints || as_fail(error, AS_FAILED, "out of memory");
}

bool placed_mesh_is_of(const PlacedMesh *placed, const AsSceneSource *source, const char *file) {
    bool is_same = placed && fingerprint_matches(placed->print, source, file);
    for (size_t i = 0; is_same && i < placed->mesh.side_file_count; i++) {
        is_same = fingerprint_matches(placed->side_prints[i], source, placed->mesh.side_files[i]);
    }
    return is_same;
}

PlacedMesh *placed_mesh_load(const AsSceneSource *source, FILE *stream, const char *file,
                             const Placement *placement, PlacedMesh *earlier, Warnings *warnings,
                             AsError *error) {
    if (earlier && same_placement(&earlier->placement, placement)) {
        earlier->users++;
        warnings_add_all(warnings, &earlier->warnings);
        return earlier;
    }
    PlacedMesh *placed = malloc(sizeof *placed);
    if (!placed) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *placed =
        (PlacedMesh){.placement = *placement, .print = fingerprint_take(source, file), .users = 1};
    const bool is_copy = earlier && earlier->mesh.is_converted;
    if (is_copy) {
        warnings_add_all(&placed->warnings, &earlier->warnings);
    }
    const bool is_read =
        is_copy ? mesh_copy(&earlier->mesh, &placed->mesh, error)
                : mesh_read(source, stream, file, &placed->mesh, &placed->warnings, error);
    if (!is_read || !take_side_prints(placed, source, error) || !place(placed, error)) {
        placed_mesh_release(placed);
        return NULL;
    }
    warnings_add_all(warnings, &placed->warnings);
    return placed;
}

AsPartDef placed_mesh_def(const PlacedMesh *placed) {
    AsPartDef def = as_part_def_default();
    def.vertices = (const float *)placed->vertices;
    def.vertex_count = placed->mesh.vertex_count;
    def.triangles = (const uint32_t *)placed->mesh.triangles;
    def.triangle_count = placed->mesh.triangle_count;
    def.position = placed->position;
    return def;
}

void placed_mesh_release(PlacedMesh *placed) {
    if (placed && --placed->users == 0) {
        mesh_free(&placed->mesh);
        free(placed->vertices);
        free(placed->side_prints);
        free(placed);
    }
}

static bool is_usual(double size) {
    return size >= SMALLEST_USUAL && size <= LARGEST_USUAL;
}

static void check_units_agree(const PlacedMesh *placed, const char *name, Warnings *warnings) {
    const Mesh *mesh = &placed->mesh;
    const MeshUnits units = placed->placement.units;
    if (units != UNITS_AUTO && mesh->unit_is_final) {
        warnings_add(warnings, "part %s has the size that its file states, so it ignores units",
                     name);
    } else if (!isnan(mesh->unit_m) && mesh->unit_m != placed->unit_m) {
        warnings_add(warnings,
                     "units = %s makes part %s %g times the size that its file states; units = "
                     "auto goes by the file",
                     unit_names[units], name, placed->unit_m / mesh->unit_m);
    }
}

bool placed_mesh_check_size(const PlacedMesh *placed, const char *name, Warnings *warnings,
                            AsError *error) {
    check_units_agree(placed, name, warnings);
    const double size = placed->size * placed->unit_m;
    if (is_usual(size)) {
        return true;
    }
    const MeshUnits units = placed->placement.units;
    const bool is_stated = placed->unit_m == placed->mesh.unit_m;
    const bool has_units = units != UNITS_AUTO || placed->mesh.unit_is_final;
    char doubt[300] = "";
    text_append(doubt, sizeof doubt, "is %.3g m across %s%s", size,
                is_stated ? "in its file's units" : "with units = ",
                is_stated ? "" : unit_names[has_units ? units : UNITS_M]);
    for (MeshUnits other = UNITS_M; other < UNITS_COUNT && !placed->mesh.unit_is_final; other++) {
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
