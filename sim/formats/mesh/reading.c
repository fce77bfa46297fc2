#include "sim/formats/mesh/reading.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/task_progress.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define STEPS_BETWEEN_SHOWINGS 4096

bool reading_measure(Reading *reading) {
    FILE *bytes = reading->bytes;
    const off_t size = fseeko(bytes, 0, SEEK_END) == 0 ? ftello(bytes) : -1;
    reading->size = (uint64_t)size;
    return (size >= 0 && fseeko(bytes, 0, SEEK_SET) == 0) ||
           as_fail(reading->error, AS_BAD_INPUT, "a mesh must be a plain file: %s",
                   strerror(errno));
}

bool reading_start_text(Reading *reading) {
    if (fseeko(reading->bytes, 0, SEEK_SET) != 0) {
        return as_fail(reading->error, AS_BAD_INPUT, "the file cannot be read twice");
    }
    reading->lines.stream = text_stream_open(reading->bytes, reading->error);
    return reading->lines.stream != NULL;
}

void reading_step(Reading *reading) {
    if (reading->steps++ % STEPS_BETWEEN_SHOWINGS == 0) {
        task_report(reading->progress, READING_TASK,
                    (double)ftello(reading->bytes) / (double)(reading->size + 1));
    }
}

char *reading_next_line(Reading *reading) {
    reading_step(reading);
    return line_reader_next(&reading->lines, reading->error);
}

char *reading_next_word(char **rest) {
    char *word = *rest;
    while (isspace((unsigned char)*word)) {
        word++;
    }
    char *end = word;
    while (*end && !isspace((unsigned char)*end)) {
        end++;
    }
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

bool reading_coordinate(Reading *reading, char *word, double *value) {
    if (!*word) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a vertex lacks a coordinate; the file is damaged or truncated");
    }
    char *comma = strchr(word, ','); // some exporters write their user's decimal mark
    if (comma && isdigit((unsigned char)comma[1])) {
        *comma = '.';
    }
    return text_to_real(word, value) ||
           as_fail(reading->error, AS_BAD_INPUT, "a vertex has \"%.80s\", expected a finite number",
                   word);
}

bool reading_check_limit(Reading *reading, uint64_t triangles) {
    return triangles <= AS_MAX_TRIANGLES ||
           as_fail(reading->error, AS_BAD_INPUT,
                   "the mesh has at least %" PRIu64 " triangles, over the limit of %d million",
                   triangles, AS_MAX_TRIANGLES / 1000000);
}

bool reading_refuse_size(const Reading *reading) {
    return as_fail(reading->error, AS_BAD_INPUT, "the mesh does not fit in memory");
}

bool reading_add_vertex(Reading *reading, const double xyz[3]) {
    Mesh *mesh = reading->mesh;
    if (!(fabs(xyz[0]) + fabs(xyz[1]) + fabs(xyz[2]) <= FLT_MAX)) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a vertex is at %g %g %g, expected finite numbers under 1e38", xyz[0],
                       xyz[1], xyz[2]);
    }
    if (mesh->vertex_count == 3 * (size_t)AS_MAX_TRIANGLES) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the mesh has more vertices than the limit of %d million triangles can use",
                       AS_MAX_TRIANGLES / 1000000);
    }
    if (!AS_MAKE_ROOM(mesh->vertices, reading->vertex_room, mesh->vertex_count + 1)) {
        return reading_refuse_size(reading);
    }
    mesh->vertices[mesh->vertex_count++] = (AsVector){xyz[0], xyz[1], xyz[2]};
    return true;
}

bool reading_add_typed_vertex(Reading *reading, char **rest) {
    double xyz[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!reading_coordinate(reading, reading_next_word(rest), &xyz[axis])) {
            return false;
        }
    }
    return reading_add_vertex(reading, xyz);
}

static bool add_triangle(Reading *reading, uint32_t a, uint32_t b, uint32_t c) {
    Mesh *mesh = reading->mesh;
    if (!AS_MAKE_ROOM(mesh->triangles, reading->triangle_room, mesh->triangle_count + 1)) {
        return reading_refuse_size(reading);
    }
    memcpy(mesh->triangles[mesh->triangle_count++], (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    return reading_check_limit(reading, mesh->triangle_count);
}

bool reading_add_corner(Reading *reading, uint32_t vertex) {
    if (++reading->corners > MAX_FACE_CORNERS) {
        return as_fail(reading->error, AS_BAD_INPUT, "a face has over the limit of %d corners",
                       MAX_FACE_CORNERS);
    }
    const uint32_t previous = reading->last_corner;
    reading->first_corner = reading->corners == 1 ? vertex : reading->first_corner;
    reading->last_corner = vertex;
    return reading->corners < 3 || add_triangle(reading, reading->first_corner, previous, vertex);
}

bool reading_end_face(Reading *reading) {
    const uint32_t corners = reading->corners;
    reading->corners = 0;
    if (corners <= 3) {
        return true;
    }
    if (!AS_MAKE_ROOM(reading->fans, reading->fan_room, reading->fan_count + 1)) {
        return reading_refuse_size(reading);
    }
    reading->fans[reading->fan_count++] =
        (Fan){(uint32_t)reading->mesh->triangle_count - (corners - 2), corners};
    return true;
}
