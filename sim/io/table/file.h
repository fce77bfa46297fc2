// The lines of a CSV file. Its first lines, the head, are kept: the separator is not known until
// the header has been found among them, so they are split more than once.
#pragma once

#include "sim/io/input_file.h"

#define MAX_HEAD_LINES 1000
#define TABLE_SEPARATORS ",;\t|"

// Lines come decoded and made plain, as by text_make_plain.
typedef struct TableFile {
    LineReader lines;
    char *head[MAX_HEAD_LINES];
    long head_count;
    long line; // the one last handed out, or the one to blame after a failure
    bool splits_at_spaces;
} TableFile;

// Close it after a failure too. That leaves the stream open.
bool table_file_open(TableFile *file, FILE *stream, AsError *error);
void table_file_close(TableFile *file);

// From now on, and in the head, the spaces between cells become tabs.
void table_file_split_at_spaces(TableFile *file);

// The line after `file->line`. NULL at the end, and on an error, which sets `file->lines.failed`.
const char *table_file_next(TableFile *file, AsError *error);

bool table_is_comment(const char *line, unsigned char separator);

typedef struct GridRow {
    long line, last_line; // a quoted cell may hold line breaks
    bool is_comment;      // its cells are then what follows the #
    int count, filled;    // all cells, and those that are not empty
    char **cells;
} GridRow;

// The head split by one separator, without its empty rows.
typedef struct TableGrid {
    GridRow rows[MAX_HEAD_LINES];
    int count;
    unsigned char separator;
} TableGrid;

// Free it after a failure too.
bool table_grid_split(TableGrid *grid, const TableFile *file, unsigned char separator,
                      AsError *error);
void table_grid_free(TableGrid *grid);
const char *grid_cell(const GridRow *row, int field); // trimmed; empty beyond either end
