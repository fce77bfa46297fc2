#include "sim/export/vtk_xml.h"

#include "sim/io/base64.h"

#include <stdint.h>
#include <string.h>

void vtk_begin_file(FILE *stream, const char *type) {
    (void)fprintf(
        stream,
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n",
        type, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian");
}

void vtk_end_file(FILE *stream) {
    (void)fputs("</VTKFile>\n", stream);
}

void vtk_note_if_incomplete(FILE *stream, const Result *result) {
    if (result->why_incomplete) {
        (void)fputs("<!-- " INCOMPLETE_NOTE " -->\n", stream);
    }
}

void vtk_write_array(FILE *stream, const char *type, const char *name, int components,
                     const void *values, size_t bytes) {
    (void)fprintf(stream,
                  "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"binary\">",
                  type, name, components);
    // The length and the values are one text, so the first byte fills up the length's last group.
    const uint64_t length = bytes;
    const size_t borrowed = bytes > 0 ? 1 : 0;
    uint8_t head[sizeof length + 1];
    memcpy(head, &length, sizeof length);
    memcpy(head + sizeof length, values, borrowed);
    base64_write(head, sizeof length + borrowed, stream);
    base64_write((const uint8_t *)values + borrowed, bytes - borrowed, stream);
    (void)fputs("</DataArray>\n", stream);
}

void vtk_begin_poly_data(FILE *stream, const char *list, const AsScene *scene, SectionKind kind) {
    const int count = scene_section_count(scene, kind);
    vtk_begin_file(stream, "PolyData");
    (void)fputs("<PolyData>\n", stream);
    (void)fprintf(stream,
                  "<FieldData><Array type=\"String\" Name=\"%s\" NumberOfTuples=\"%d\" "
                  "format=\"ascii\">",
                  list, count);
    for (int i = 0; i < count; i++) {
        for (const char *at = scene_section_name(scene, kind, i); *at; at++) {
            (void)fprintf(stream, "%d ", (signed char)*at);
        }
        (void)fputs("0 ", stream);
    }
    (void)fputs("</Array></FieldData>\n", stream);
}

void vtk_end_poly_data(FILE *stream) {
    (void)fputs("</PolyData>\n", stream);
    vtk_end_file(stream);
}
