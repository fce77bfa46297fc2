#include "sim/formats/mesh/ply_header.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define END_OF_STRIP (-1)

typedef struct PlyBody {
    Reading *reading;
    PlyHeader header;
    char *rest; // of the line, in a text file
} PlyBody;

static bool refuse_end(const Reading *reading) {
    return !reading->lines.failed &&
           as_fail(reading->error, AS_BAD_INPUT,
                   "the file is truncated: it holds less than its header says");
}

static double value_of_bits(const PlyType *type, uint64_t bits) {
    if (type->is_real) {
        const union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)bits};
        const union {
            uint64_t bits;
            double value;
        } wide = {bits};
        return type->bytes == sizeof(float) ? narrow.value : wide.value;
    }
    const double range = ldexp(1, 8 * (int)type->bytes);
    return type->is_signed && (double)bits >= range / 2 ? (double)bits - range : (double)bits;
}

// `value` is NULL for one that is not needed.
static bool read_value(PlyBody *body, const PlyType *type, double *value) {
    Reading *reading = body->reading;
    if (body->header.format == PLY_TEXT) {
        char *word = reading_next_word(&body->rest);
        return *word ? !value || reading_coordinate(reading, word, value)
                     : as_fail(reading->error, AS_BAD_INPUT,
                               "the line is too short; the file is damaged or truncated");
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < type->bytes; i++) {
        const int byte = getc_unlocked(reading->bytes);
        if (byte == EOF) {
            return refuse_end(reading);
        }
        bits |=
            (uint64_t)byte << 8 * (body->header.format == PLY_BIG_ENDIAN ? type->bytes - 1 - i : i);
    }
    if (value) {
        *value = value_of_bits(type, bits);
    }
    return true;
}

static bool check_vertex(const PlyBody *body, double vertex) {
    const uint64_t count = body->header.vertices->count;
    return (vertex >= 0 && vertex < fmin((double)count, UINT32_MAX) && vertex == floor(vertex)) ||
           as_fail(body->reading->error, AS_BAD_INPUT,
                   "a face has vertex %.15g, but the file has only %" PRIu64 ", counted from 0",
                   vertex, count);
}

typedef struct Strip {
    uint32_t latest[2]; // by whether their place in the strip is odd
    uint64_t length;
} Strip;

// Each vertex makes a triangle with the two before it. Taking the even one first keeps them all
// facing one way.
static bool add_to_strip(const PlyBody *body, Strip *strip, double vertex) {
    Reading *reading = body->reading;
    if (vertex == END_OF_STRIP) {
        strip->length = 0;
        return true;
    }
    if (!check_vertex(body, vertex)) {
        return false;
    }
    const bool ok = strip->length < 2 ||
                    (reading_add_corner(reading, strip->latest[0]) &&
                     reading_add_corner(reading, strip->latest[1]) &&
                     reading_add_corner(reading, (uint32_t)vertex) && reading_end_face(reading));
    strip->latest[strip->length++ % 2] = (uint32_t)vertex;
    return ok;
}

static bool read_list(PlyBody *body, const PlyProperty *list) {
    Reading *reading = body->reading;
    double length = 0;
    if (!read_value(body, list->length_type, &length)) {
        return false;
    }
    if (length < (list->use == PLY_FACE) || length > UINT32_MAX || length != floor(length)) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a list has %.15g entries; the file is damaged", length);
    }
    Strip strip = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < (uint32_t)length; i++) {
        double vertex = 0;
        ok = read_value(body, list->type, list->use == PLY_UNUSED ? NULL : &vertex);
        if (ok && list->use == PLY_FACE) {
            ok = check_vertex(body, vertex) && reading_add_corner(reading, (uint32_t)vertex);
        } else if (ok && list->use == PLY_STRIPS) {
            ok = add_to_strip(body, &strip, vertex);
        }
    }
    return ok && reading_end_face(reading);
}

static bool start_record(PlyBody *body) {
    if (body->header.format != PLY_TEXT) {
        reading_step(body->reading);
        return true;
    }
    for (char *line; (line = reading_next_line(body->reading));) {
        body->rest = text_trim(line);
        if (*body->rest) {
            body->reading->may_be_cut_short = feof(body->reading->bytes);
            return true;
        }
    }
    return refuse_end(body->reading);
}

static bool read_record(PlyBody *body, const PlyElement *element) {
    double xyz[3] = {0};
    bool ok = start_record(body);
    for (int i = 0; ok && i < element->property_count; i++) {
        const PlyProperty *property = &element->properties[i];
        ok = property->length_type
                 ? read_list(body, property)
                 : read_value(body, property->type,
                              property->use <= PLY_Z ? &xyz[property->use] : NULL);
    }
    return ok && (element != body->header.vertices || reading_add_vertex(body->reading, xyz));
}

bool read_ply(Reading *reading) {
    PlyBody body = {.reading = reading};
    const PlyHeader *header = &body.header;
    if (!ply_read_header(reading, &body.header)) {
        return false;
    }
    if (header->format != PLY_TEXT) {
        reading->lines.number = 0;
    }
    for (const PlyElement *element = header->elements;
         element < header->elements + header->element_count; element++) {
        for (uint64_t i = 0; element->property_count > 0 && i < element->count; i++) {
            if (!read_record(&body, element)) {
                return false;
            }
        }
    }
    return true;
}
