#include "sim/formats/mesh/reading.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct ObjState {
    bool in_face;     // the line before was a face that ended with a backslash
    uint64_t highest; // a face may name a vertex that comes later
    long highest_line;
} ObjState;

static bool read_corner(Reading *reading, const char *word, ObjState *state) {
    char *end = NULL;
    int64_t index = strtoll(word, &end, 10);
    index += index < 0 ? (int64_t)reading->mesh->vertex_count + 1 : 0;
    if (index < 1 || (*end && *end != '/')) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a face has \"%.80s\", expected the number of a vertex, counted from 1",
                       word);
    }
    if ((uint64_t)index > state->highest) {
        state->highest = (uint64_t)index;
        state->highest_line = reading->lines.number;
    }
    return reading_add_corner(reading, (uint32_t)(index - 1));
}

static bool read_face(Reading *reading, char *rest, ObjState *state) {
    char *backslash = strchr(rest, '\\');
    state->in_face = backslash != NULL;
    if (backslash) {
        *backslash = '\0';
    }
    for (const char *word; *(word = reading_next_word(&rest));) {
        if (!read_corner(reading, word, state)) {
            return false;
        }
    }
    // With fewer than three corners it is a point or a line, unless the file stops in it.
    state->in_face |= reading->corners < 3 && reading->may_be_cut_short;
    return state->in_face || reading_end_face(reading);
}

static bool read_line(Reading *reading, char *line, ObjState *state) {
    line[strcspn(line, "#")] = '\0';
    if (state->in_face) {
        return read_face(reading, line, state);
    }
    const char *keyword = reading_next_word(&line);
    if (text_same(keyword, "v")) {
        return reading_add_typed_vertex(reading, &line);
    }
    return !text_same(keyword, "f") || read_face(reading, line, state);
}

bool read_obj(Reading *reading) {
    if (!reading_start_text(reading)) {
        return false;
    }
    ObjState state = {0};
    for (char *line; (line = reading_next_line(reading));) {
        reading->may_be_cut_short = feof(reading->lines.stream);
        if (!read_line(reading, line, &state)) {
            return false;
        }
    }
    if (reading->lines.failed) {
        return false;
    }
    if (state.in_face) {
        return as_fail(reading->error, AS_BAD_INPUT, "the file is truncated: it ends in a face");
    }
    if (state.highest > reading->mesh->vertex_count) {
        reading->lines.number = state.highest_line;
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a face has vertex %" PRIu64 ", but the file has only %zu", state.highest,
                       reading->mesh->vertex_count);
    }
    return true;
}
