#include "sim/formats/mesh/reader.h"

#include "sim/base/error.h"
#include "sim/formats/mesh/polygon.h"
#include "sim/io/origin.h"
#include "sim/io/task_progress.h"
#include "sim/io/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A longer file was written by a program, and programs end their last line.
#define MOST_TYPED_BYTES 4096

typedef struct Format {
    const char *extension;
    bool (*read)(Reading *reading);
} Format;

static const Format formats[] = {{"stl", read_stl}, {"obj", read_obj}, {"ply", read_ply}};

static bool measure(Reading *reading) {
    FILE *bytes = reading->bytes;
    const off_t size = fseeko(bytes, 0, SEEK_END) == 0 ? ftello(bytes) : -1;
    reading->size = (uint64_t)size;
    return (size >= 0 && fseeko(bytes, 0, SEEK_SET) == 0) ||
           as_fail(reading->error, AS_BAD_INPUT, "a mesh must be a plain file: %s",
                   strerror(errno));
}

static bool triangulate(Reading *reading) {
    const Mesh *mesh = reading->mesh;
    reading->lines.number = 0;
    for (size_t i = 0; i < reading->fan_count; i++) {
        const Fan fan = reading->fans[i];
        if (!polygon_triangulate(mesh->vertices, &mesh->triangles[fan.first_triangle],
                                 fan.corners)) {
            return as_fail(reading->error, AS_BAD_INPUT, "the mesh does not fit in memory");
        }
    }
    return mesh->triangle_count > 0 ||
           as_fail(reading->error, AS_BAD_INPUT,
                   "the file has no triangles; it is truncated, or holds no surface");
}

bool mesh_read(FILE *stream, const char *file, Mesh *mesh, AsTaskProgress progress,
               Warnings *warnings, AsError *error) {
    const char *dot = strrchr(file, '.');
    const Format *format = NULL;
    for (int i = 0; dot && i < COUNT_OF(formats); i++) {
        format = text_same(dot + 1, formats[i].extension) ? &formats[i] : format;
    }
    Reading reading = {.bytes = stream,
                       .lines = {.stream = stream},
                       .error = error,
                       .mesh = mesh,
                       .progress = progress};
    const bool ok =
        format ? measure(&reading) && format->read(&reading) && triangulate(&reading)
               : as_fail(error, AS_BAD_INPUT, "a mesh's name must end in .stl, .obj or .ply");
    task_report(progress, READING_TASK, 1);
    if (reading.lines.stream && reading.lines.stream != stream) {
        (void)fclose(reading.lines.stream);
    }
    line_reader_free(&reading.lines);
    free(reading.fans);
    if (ok && reading.may_be_cut_short && reading.size > MOST_TYPED_BYTES) {
        warnings_add(warnings, "%s: the last line has no ending, so the file may be truncated",
                     input_name_to_show(file));
    }
    return ok || blame_origin((Origin){file, reading.lines.number}, error);
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
}
