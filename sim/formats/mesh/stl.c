#include "sim/formats/mesh/reading.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define TITLE_BYTES 80
#define HEADER_BYTES 84
#define FACET_BYTES 50 // a normal, three vertices and a colour

static uint32_t whole_at(const char *bytes) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return le32toh(bits);
}

static bool add_corner_at_last_vertex(Reading *reading) {
    return reading_add_corner(reading, (uint32_t)reading->mesh->vertex_count - 1);
}

static bool read_facet(Reading *reading) {
    char facet[FACET_BYTES];
    if (fread(facet, sizeof facet, 1, reading->bytes) != 1) {
        return as_fail(reading->error, AS_BAD_INPUT, "the file cannot be read to its end");
    }
    for (size_t corner = 1; corner <= 3; corner++) {
        double xyz[3];
        for (size_t axis = 0; axis < 3; axis++) {
            const union {
                uint32_t bits;
                float value;
            } coordinate = {whole_at(facet + sizeof(float) * (3 * corner + axis))};
            xyz[axis] = coordinate.value;
        }
        if (!reading_add_vertex(reading, xyz) || !add_corner_at_last_vertex(reading)) {
            return false;
        }
    }
    reading_step(reading);
    return reading_end_face(reading);
}

// Less than a facet too much is padding.
static bool has_length_of(const Reading *reading, uint64_t facets) {
    return reading->size >= HEADER_BYTES && (reading->size - HEADER_BYTES) / FACET_BYTES == facets;
}

static bool read_binary(Reading *reading, uint64_t facets) {
    const uint64_t expected = HEADER_BYTES + facets * FACET_BYTES;
    if (!reading_check_limit(reading, facets)) {
        return as_fail(reading->error, AS_BAD_INPUT, "%s, or the file is not STL",
                       reading->error->message);
    }
    if (!has_length_of(reading, facets)) {
        return as_fail(
            reading->error, AS_BAD_INPUT,
            "the file is %s: its %" PRIu64 " triangles take %" PRIu64 " bytes, and it has %" PRIu64,
            reading->size < expected ? "truncated" : "damaged", facets, expected, reading->size);
    }
    bool ok = true;
    while (ok && reading->mesh->triangle_count < facets) {
        ok = read_facet(reading);
    }
    return ok;
}

// The first letter settles it for most words, and sooner.
static bool is_keyword(const char *word, const char *keyword) {
    return tolower((unsigned char)*word) == *keyword && text_same(word, keyword);
}

static bool end_loop(Reading *reading) {
    return reading->corners == 0 || reading->corners >= 3
               ? reading_end_face(reading)
               : as_fail(reading->error, AS_BAD_INPUT, "a facet has %u vertices, expected 3",
                         reading->corners);
}

// Exporters write both "endloop" and "end loop", and some leave it out.
static bool read_words(Reading *reading, char *line, bool *has_ended) {
    for (const char *word; *(word = reading_next_word(&line));) {
        const bool ends = tolower((unsigned char)*word) == 'e' && strncasecmp(word, "end", 3) == 0;
        if (ends) {
            word = word[3] ? word + 3 : reading_next_word(&line);
        }
        if (is_keyword(word, "vertex")) {
            *has_ended = false;
            if (!reading_add_typed_vertex(reading, &line) || !add_corner_at_last_vertex(reading)) {
                return false;
            }
        } else if (is_keyword(word, "loop") || is_keyword(word, "facet")) {
            if (!end_loop(reading)) {
                return false;
            }
        } else if (ends || is_keyword(word, "solid")) {
            *has_ended = ends && (is_keyword(word, "solid") || !feof(reading->lines.stream));
            return true; // a name follows
        }
    }
    return true;
}

static bool read_text(Reading *reading) {
    bool has_ended = false;
    for (char *line; (line = reading_next_line(reading));) {
        if (!read_words(reading, line, &has_ended)) {
            return false;
        }
    }
    return !reading->lines.failed &&
           ((has_ended && reading->corners == 0) ||
            as_fail(reading->error, AS_BAD_INPUT,
                    "the file is truncated: it ends without endloop and endsolid"));
}

// A binary file may start with "solid" too, but the top byte of its count is 0 or 1. Text in UTF-16
// starts with the bytes FE and FF, in either order.
bool read_stl(Reading *reading) {
    char header[HEADER_BYTES + 1] = "";
    const size_t length = fread(header, 1, HEADER_BYTES, reading->bytes);
    const uint64_t facets = whole_at(header + TITLE_BYTES);
    const char *start = text_after_bom(header);
    const bool is_wide = strspn(header, "\xFE\xFF") == 2 && !has_length_of(reading, facets);
    if (is_wide || (strncasecmp(start + strspn(start, " \t\r\n"), "solid", 5) == 0 &&
                    strlen(header) == length && header[HEADER_BYTES - 1] != 1)) {
        return reading_start_text(reading) && read_text(reading);
    }
    return length == HEADER_BYTES
               ? read_binary(reading, facets)
               : as_fail(reading->error, AS_BAD_INPUT, "the file is truncated, or is not STL");
}
