// A STEP file is text that describes curved faces exactly. It is copied for gmsh, and on the way
// its keywords show whether it is whole, and needs no other file.
#include "sim/base/error.h"
#include "sim/formats/mesh/cad/gmsh.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define MAX_STEP_BYTES 500000000

typedef struct Scan {
    StepFile step;
    char keyword[64]; // so far
    size_t length;
    bool in_string, in_comment;
    bool has_begun, has_ended;
} Scan;

static bool end_keyword(Reading *reading, Scan *scan) {
    const Word keyword = {scan->keyword, scan->length};
    scan->length = 0;
    if (keyword.length == 0 || !isalpha((unsigned char)*keyword.text)) {
        return true;
    }
    scan->has_begun |= word_is_among(keyword, "ISO-10303-21");
    scan->has_ended |= word_is_among(keyword, "END-ISO-10303-21");
    scan->step.faces += word_is_among(keyword, "ADVANCED_FACE");
    if (word_is_among(keyword, "DOCUMENT_FILE PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS")) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the file refers to other files; export the assembly as one");
    }
    return scan->has_begun || as_fail(reading->error, AS_BAD_INPUT,
                                      "the file is not STEP: expected ISO-10303-21 at its start");
}

static bool scan_letter(Reading *reading, Scan *scan, int before, int letter) {
    if (scan->in_comment) {
        scan->in_comment = before != '*' || letter != '/';
    } else if (letter == '\'') {
        scan->in_string = !scan->in_string;
    } else if (!scan->in_string && (isalnum(letter) || letter == '_' || letter == '-')) {
        scan->keyword[scan->length] = (char)letter;
        scan->length += scan->length < sizeof scan->keyword - 1;
    } else if (!scan->in_string) {
        scan->in_comment = before == '/' && letter == '*';
        return end_keyword(reading, scan);
    }
    return true;
}

static bool copy_text(Reading *reading, Scan *scan) {
    for (int before = 0, letter;
         !scan->has_ended && (letter = getc_unlocked(reading->lines.stream)) != EOF;
         before = letter) {
        reading_step(reading);
        (void)putc_unlocked(letter, scan->step.text);
        if (!scan_letter(reading, scan, before, letter)) {
            return false;
        }
    }
    if (fflush(scan->step.text) != 0 || ferror(scan->step.text)) {
        return as_fail(reading->error, AS_FAILED, "cannot write a temporary file: %s",
                       strerror(errno));
    }
    return scan->has_ended ||
           as_fail(reading->error, AS_BAD_INPUT,
                   "the file is truncated or damaged: it ends without END-ISO-10303-21;");
}

bool read_step(Reading *reading) {
    if (reading->size > MAX_STEP_BYTES) {
        return as_fail(reading->error, AS_BAD_INPUT, "the file is over the limit of %d MB for STEP",
                       MAX_STEP_BYTES / 1000000);
    }
    Scan scan = {.step.text = tmpfile()};
    if (!scan.step.text) {
        return as_fail(reading->error, AS_FAILED, "no temporary file: %s", strerror(errno));
    }
    reading->mesh->unit_m = 0.001;
    reading->mesh->unit_is_final = true;
    const bool ok =
        reading_start_text(reading) && copy_text(reading, &scan) && gmsh_read(reading, &scan.step);
    (void)fclose(scan.step.text);
    return ok;
}
