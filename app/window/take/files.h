// The files that a take's config names. All are made from what is in memory, so the take does not
// mind what becomes of the originals.
#pragma once

#include "app/window/take/writer.h"
#include "sim/io/memory_text.h"
#include "sim/scene/state.h"
#include "sim/scene/take/view_track.h"
#include "sim/scene/value.h"

enum {
    PART_MESH,
    PART_PATH,
    PART_FILES
};

// A part's file, byte for byte; a glTF with side files is packed into one.
typedef struct FileCopy {
    ValueText name;
    char *bytes; // NULL if an earlier part has the same file
    size_t size;
} FileCopy;

// A file's text. Close it even if it did not open: the file then has no data, which tells the
// error.
bool take_text_open(MemoryText *text);
TakeFile take_text_close(MemoryText *text, const char *name);

// Call straight after loading the scene. There are PART_FILES copies for each part. Free the bytes
// after a failure too.
bool take_files_copy_parts(const AsScene *scene, FileCopy *copies, AsError *error);
void take_files_add_copy(TakeWriter *writer, const FileCopy *copy); // lends the bytes

// These return a name that is made from the contents, and write nothing if it is `known`.
ValueText take_files_add_stencil(TakeWriter *writer, const AsStencil *stencil, const char *known);
ValueText take_files_add_ground(TakeWriter *writer, const AsPhoto *ground, const char *known);
ValueText take_files_add_sizes(TakeWriter *writer, const AsCanDef *can, const char *known);

void take_files_add_path(TakeWriter *writer, const char *name, const AsCanDef *can);

// Replaces a path's rows from `offset` on, where 0 begins the file. Returns where they end.
off_t take_files_add_rows(TakeWriter *writer, const char *name, off_t offset, const AsPathRow *rows,
                          size_t count);

// Adds a row to the painter's view in the same way.
off_t take_files_add_view(TakeWriter *writer, uint64_t sitting, off_t offset, ViewRow row);
