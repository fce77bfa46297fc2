#include "sim/formats/mesh/reader.h"

#include "sim/base/error.h"
#include "sim/formats/mesh/polygon.h"
#include "sim/io/origin.h"
#include "sim/io/task_progress.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A longer file was written by a program, and programs end their last line.
#define MOST_TYPED_BYTES 4096

typedef struct Format {
    const char *extension;
    bool (*read)(Reading *reading);
} Format;

static const Format formats[] = {{"stl", read_stl},   {"obj", read_obj},   {"ply", read_ply},
                                 {"3mf", read_3mf},   {"gltf", read_gltf}, {"glb", read_gltf},
                                 {"step", read_step}, {"stp", read_step}};

static bool triangulate(Reading *reading) {
    const Mesh *mesh = reading->mesh;
    reading->lines.number = 0;
    for (size_t i = 0; i < reading->fan_count; i++) {
        const Fan fan = reading->fans[i];
        if (!polygon_triangulate(mesh->vertices, &mesh->triangles[fan.first_triangle],
                                 fan.corners)) {
            return reading_refuse_size(reading);
        }
    }
    return mesh->triangle_count > 0 ||
           as_fail(reading->error, AS_BAD_INPUT,
                   "the file has no triangles; it is truncated, or holds no surface");
}

bool mesh_read(const AsSceneSource *source, FILE *stream, const char *file, Mesh *mesh,
               Warnings *warnings, AsError *error) {
    const char *dot = strrchr(file, '.');
    const Format *format = NULL;
    for (int i = 0; dot && i < COUNT_OF(formats); i++) {
        format = text_same(dot + 1, formats[i].extension) ? &formats[i] : format;
    }
    mesh->unit_m = NAN;
    Reading reading = {.source = source,
                       .file = file,
                       .bytes = stream,
                       .lines = {.stream = stream},
                       .error = error,
                       .mesh = mesh,
                       .progress = source->progress};
    const bool ok =
        format
            ? reading_measure(&reading) && format->read(&reading) && triangulate(&reading)
            : as_fail(
                  error, AS_BAD_INPUT,
                  "a mesh's name must end in .stl, .obj, .ply, .3mf, .gltf, .glb, .step or .stp");
    task_report(source->progress, READING_TASK, 1);
    if (reading.lines.stream && reading.lines.stream != stream) {
        (void)fclose(reading.lines.stream);
    }
    line_reader_free(&reading.lines);
    free(reading.fans);
    if (ok && reading.may_be_cut_short && reading.size > MOST_TYPED_BYTES) {
        warnings_add(warnings, "%s: the last line has no ending, so the file may be truncated",
                     input_name_to_show(file));
    }
    if (ok && *reading.doubt) {
        warnings_add(warnings, "%s: %s", input_name_to_show(file), reading.doubt);
    }
    return ok || blame_origin((Origin){file, reading.lines.number}, error);
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

bool mesh_copy(const Mesh *from, Mesh *to, AsError *error) {
    *to = *from;
    to->vertices = copy_of(from->vertices, from->vertex_count * sizeof *from->vertices);
    to->triangles = copy_of(from->triangles, from->triangle_count * sizeof *from->triangles);
    to->side_files = (char **)calloc(from->side_file_count + 1, sizeof *to->side_files);
    to->side_file_count = to->side_files ? from->side_file_count : 0;
    bool ok = to->vertices && to->triangles && to->side_files;
    for (size_t i = 0; ok && i < to->side_file_count; i++) {
        to->side_files[i] = strdup(from->side_files[i]);
        ok = to->side_files[i] != NULL;
    }
    return ok || as_fail(error, AS_BAD_INPUT, "the mesh does not fit in memory");
}

void mesh_free(Mesh *mesh) {
    for (size_t i = 0; i < mesh->side_file_count; i++) {
        free(mesh->side_files[i]);
    }
    free((void *)mesh->side_files);
    free(mesh->vertices);
    free(mesh->triangles);
}
