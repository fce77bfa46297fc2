// Opens the files that a scene is made of, on disk or in memory: among the `files` of its source,
// or built into the program. A `source` may be NULL here.
#pragma once

#include "sim/scene.h"

#include <stdio.h>
#include <sys/stat.h>

#define BUILT_IN_PREFIX "builtin:"
#define BUILT_IN_CONFIG BUILT_IN_PREFIX "config.ini"

// The shipped scenes and their files, as they were at build time. Ends with a NULL name.
extern const AsFile built_in_files[];

const AsFile *input_in_memory(const AsSceneSource *source, const char *name); // or NULL
FILE *input_open(const AsSceneSource *source, const char *name, AsError *error);
FILE *input_open_bytes(const void *bytes, size_t size, AsError *error);

// What `name` means inside the file `parent`, which may be NULL. Free the result; NULL is no
// memory.
char *input_resolve(const char *parent, const char *name);

// For reports and warnings, which get passed on: an absolute name loses its folders, as they may
// hold the user's name.
const char *input_name_to_show(const char *name);

// Adds a file to a number that changes whenever one of its files is saved.
uint64_t input_stamp(uint64_t stamp, const struct stat *status);

#define MAX_LINE_BYTES (1 << 20)

// Hands out lines that end in LF, CRLF or CR, without the ending or a byte order mark. It decodes
// nothing: give it a stream from text_stream_open, unless the file goes on in binary.
typedef struct LineReader {
    FILE *stream;
    char *buffer;
    long number;    // of the line last read
    uint64_t bytes; // read so far
    bool failed;
} LineReader;

// NULL at the end of the file, and on an error, which also sets `failed`.
char *line_reader_next(LineReader *reader, AsError *error);
void line_reader_free(LineReader *reader); // leaves the stream open
