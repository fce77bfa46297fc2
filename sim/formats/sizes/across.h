// Size tables that run across the page, with the sizes in one row and a sample on another, as
// Mastersizer and Spraytec export them. They are turned into columns, and read like any other.
#pragma once

#include "sim/formats/sizes/notes.h"
#include "sim/io/table/file.h"

typedef struct TurnedTable {
    char *text; // CSV with a header; the owner frees it, also after a failure
    size_t size;
    SizeNotes notes;
    bool assumes_volume;
} TurnedTable;

// Leaves `turned->text` NULL if the file is not of this kind. If it is, `file->line` is the line
// to blame.
bool size_across_turn(TableFile *file, TurnedTable *turned, AsError *error);
