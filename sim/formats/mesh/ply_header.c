#include "sim/formats/mesh/ply_header.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#define WHOLE_TYPES 6

static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
static const char *const axes[] = {"x", "y", "z"};
static const PlyType types[] = {
    {"char", "int8", 1, true, false},    {"uchar", "uint8", 1, false, false},
    {"short", "int16", 2, true, false},  {"ushort", "uint16", 2, false, false},
    {"int", "int32", 4, true, false},    {"uint", "uint32", 4, false, false},
    {"float", "float32", 4, true, true}, {"double", "float64", 8, true, true},
};

static const PlyType *find_type(const char *name, int count) {
    for (const PlyType *type = types; type < types + count; type++) {
        if (text_same(name, type->name) || text_same(name, type->alias)) {
            return type;
        }
    }
    return NULL;
}

static bool read_format(PlyHeader *header, char *rest) {
    const char *name = reading_next_word(&rest);
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (text_same(name, formats[i])) {
            header->format = (PlyFormat)i;
            return true;
        }
    }
    return false;
}

static bool read_element(PlyHeader *header, char *rest) {
    if (header->element_count == MAX_PLY_ELEMENTS) {
        return false;
    }
    PlyElement *element = &header->elements[header->element_count++];
    const char *name = reading_next_word(&rest);
    if (text_same(name, "vertex") && !header->vertices) {
        header->vertices = element;
    } else if (text_same(name, "face") && !header->faces) {
        header->faces = element;
    } else if (text_same(name, "tristrips") && !header->strips) {
        header->strips = element;
    }
    return text_to_count(reading_next_word(&rest), &element->count);
}

static bool read_property(PlyHeader *header, char *rest) {
    PlyElement *element =
        header->element_count ? &header->elements[header->element_count - 1] : NULL;
    if (!element || element->property_count == MAX_PLY_PROPERTIES) {
        return false;
    }
    PlyProperty *property = &element->properties[element->property_count++];
    const char *type = reading_next_word(&rest);
    const bool is_list = text_same(type, "list");
    if (is_list) {
        property->length_type = find_type(reading_next_word(&rest), WHOLE_TYPES);
        type = reading_next_word(&rest);
    }
    const char *name = reading_next_word(&rest);
    const bool is_corners = is_list && (element == header->faces || element == header->strips) &&
                            (text_same(name, "vertex_indices") || text_same(name, "vertex_index"));
    property->use = !is_corners ? PLY_UNUSED : element == header->faces ? PLY_FACE : PLY_STRIPS;
    for (int i = 0; i < COUNT_OF(axes) && !is_list && element == header->vertices; i++) {
        property->use = text_same(name, axes[i]) ? (PlyUse)i : property->use;
    }
    property->type = find_type(type, is_corners ? WHOLE_TYPES : COUNT_OF(types));
    return property->type && (!is_list || property->length_type);
}

static bool read_lines(Reading *reading, PlyHeader *header) {
    for (char *line; (line = reading_next_line(reading)) && !feof(reading->lines.stream);) {
        const char *keyword = reading_next_word(&line);
        if (reading->lines.number == 1 && !text_same(keyword, "ply")) {
            return as_fail(reading->error, AS_BAD_INPUT, "a PLY file must start with \"ply\"");
        }
        if (text_same(keyword, "end_header")) {
            return true;
        }
        if ((text_same(keyword, "format") && !read_format(header, line)) ||
            (text_same(keyword, "element") && !read_element(header, line)) ||
            (text_same(keyword, "property") && !read_property(header, line))) {
            return as_fail(reading->error, AS_BAD_INPUT,
                           "this %s is damaged or of a kind that is not read", keyword);
        }
    }
    return !reading->lines.failed &&
           as_fail(reading->error, AS_BAD_INPUT, "the file is truncated: it has no end_header");
}

static bool has_one(const PlyElement *element, PlyUse use) {
    int count = 0;
    for (int i = 0; element && i < element->property_count; i++) {
        count += element->properties[i].use == use;
    }
    return count == 1;
}

bool ply_read_header(Reading *reading, PlyHeader *header) {
    if (!read_lines(reading, header)) {
        return false;
    }
    const PlyElement *vertices = header->vertices;
    if (!has_one(vertices, PLY_X) || !has_one(vertices, PLY_Y) || !has_one(vertices, PLY_Z) ||
        !(has_one(header->faces, PLY_FACE) || has_one(header->strips, PLY_STRIPS))) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the file has no triangles: it needs vertices with x, y and z, and faces "
                       "or tristrips with vertex_indices");
    }
    return !header->faces || reading_check_limit(reading, header->faces->count);
}
