#include "sim/io/input_file.h"

#include "sim/base/error.h"
#include "sim/io/file_place.h"
#include "sim/io/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

FILE *input_open_bytes(const void *bytes, size_t size, AsError *error) {
    // Not every fmemopen takes an empty buffer, and an empty line means as little.
    FILE *stream = size > 0 ? fmemopen((void *)bytes, size, "r") : fmemopen("\n", 1, "r");
    if (!stream) {
        as_fail(error, AS_FAILED, "out of memory");
    }
    return stream;
}

const AsFile *input_in_memory(const AsSceneSource *source, const char *name) {
    for (int i = 0; source && i < source->file_count; i++) {
        if (strcmp(name, source->files[i].name) == 0) {
            return &source->files[i];
        }
    }
    for (const AsFile *file = built_in_files; file->name; file++) {
        if (strcmp(name, file->name) == 0) {
            return file;
        }
    }
    return NULL;
}

FILE *input_open(const AsSceneSource *source, const char *name, AsError *error) {
    const AsFile *file = input_in_memory(source, name);
    if (file) {
        return input_open_bytes(file->bytes, file->size, error);
    }
    FILE *stream = fopen(name, "rbe");
    if (!stream) {
        as_fail(error, AS_BAD_INPUT, "cannot open %.600s: %s", name, strerror(errno));
    }
    return stream;
}

char *input_resolve(const char *parent, const char *name) {
    if (!parent || name[0] == '/' || text_starts_with(name, BUILT_IN_PREFIX)) {
        return strdup(name);
    }
    const char *slash = strrchr(parent, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - parent) : 0;
    if (strcmp(parent, BUILT_IN_CONFIG) == 0) {
        folder_length = strlen(BUILT_IN_PREFIX);
    }
    size_t size = folder_length + strlen(name) + 1;
    char *resolved = malloc(size);
    if (resolved) {
        (void)snprintf(resolved, size, "%.*s%s", (int)folder_length, parent, name);
    }
    return resolved;
}

static uint64_t mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9e3779b97f4a7c15U;
    return stamp ^ stamp >> 32;
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

uint64_t input_stamp(uint64_t stamp, const struct stat *status) {
    stamp = mix(mix(stamp, status->st_ino), (uint64_t)status->st_size);
    return mix(mix(stamp, nanoseconds(status->st_mtim)), nanoseconds(status->st_ctim));
}

const char *input_name_to_show(const char *name) {
    return *name == '/' ? file_base_name(name) : name;
}

static char *refuse_line(LineReader *reader, const char *reason, AsError *error) {
    reader->failed = true;
    as_fail(error, AS_BAD_INPUT, "%s", reason);
    return NULL;
}

char *line_reader_next(LineReader *reader, AsError *error) {
    reader->buffer = reader->buffer ? reader->buffer : malloc(MAX_LINE_BYTES + 1);
    char *line = reader->buffer;
    if (!line) {
        return refuse_line(reader, "out of memory", error);
    }
    FILE *stream = reader->stream;
    size_t length = 0;
    reader->number++;
    int byte = getc_unlocked(stream);
    for (; byte > 0 && byte != '\n' && byte != '\r'; byte = getc_unlocked(stream)) {
        if (length == MAX_LINE_BYTES) {
            return refuse_line(reader, "the line is over the limit of 1 MiB", error);
        }
        line[length++] = (char)byte;
    }
    if (byte == '\0') {
        return refuse_line(
            reader,
            "this is UTF-16 without a byte order mark, or not text; save it as plain text in UTF-8",
            error);
    }
    if (byte == EOF && ferror(stream)) {
        return refuse_line(reader, strerror(errno), error);
    }
    if (byte == EOF && length == 0) {
        reader->number--;
        return NULL;
    }
    reader->bytes += length + (byte != EOF);
    if (byte == '\r') {
        byte = getc_unlocked(stream);
        if (byte == '\n') {
            reader->bytes++;
        } else {
            (void)ungetc(byte, stream);
        }
    }
    line[length] = '\0';
    return reader->number == 1 ? text_after_bom(line) : line;
}

void line_reader_free(LineReader *reader) {
    free(reader->buffer);
    reader->buffer = NULL;
}
