#include "sim/io/table/file.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#include <csv.h>
#include <string.h>

#define MAX_HEAD_BYTES (1 << 20) // and the rest of the line that passes it
#define MAX_LINES_IN_A_HEADING 4

// A unit in brackets stays with its heading, and a comment keeps the space after its #.
static char *tabs_for_spaces(char *line) {
    const char *from = line + strspn(line, " \t");
    char *to = line;
    while (*from) {
        const size_t comma = from[0] == ',' && from[1] == ' ';
        const size_t gap = comma + strspn(from + comma, " \t");
        if (gap == 0) {
            *to++ = *from++;
            continue;
        }
        from += gap;
        if (*from) {
            *to = strchr("([", *from) || (to == line + 1 && *line == '#') ? ' ' : '\t';
            to++;
        }
    }
    *to = '\0';
    return line;
}

void table_file_split_at_spaces(TableFile *file) {
    file->splits_at_spaces = true;
    for (long i = 0; i < file->head_count; i++) {
        tabs_for_spaces(file->head[i]);
    }
}

static char *read_line(TableFile *file, AsError *error) {
    char *line = line_reader_next(&file->lines, error);
    file->line = file->lines.number;
    line = line ? text_make_plain(line) : NULL;
    return line && file->splits_at_spaces ? tabs_for_spaces(line) : line;
}

bool table_file_open(TableFile *file, FILE *stream, AsError *error) {
    *file = (TableFile){.lines = {.stream = text_stream_open(stream, error)}};
    if (!file->lines.stream) {
        return false;
    }
    const char *line = NULL;
    while (file->head_count < MAX_HEAD_LINES && file->lines.bytes < MAX_HEAD_BYTES &&
           (line = read_line(file, error))) {
        file->head[file->head_count] = strdup(line);
        if (!file->head[file->head_count++]) {
            return as_fail(error, AS_FAILED, "out of memory");
        }
    }
    return !file->lines.failed;
}

void table_file_close(TableFile *file) {
    for (long i = 0; i < file->head_count; i++) {
        free(file->head[i]);
    }
    line_reader_free(&file->lines);
    if (file->lines.stream) {
        (void)fclose(file->lines.stream);
    }
}

const char *table_file_next(TableFile *file, AsError *error) {
    return file->line < file->head_count ? file->head[file->line++] : read_line(file, error);
}

// A row that starts with a spreadsheet's error, such as #N/A or #DIV/0!, is not a comment.
bool table_is_comment(const char *line, unsigned char separator) {
    line += strspn(line, " \t");
    const size_t length = strspn(line, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    const bool is_error = length >= 3 && line[1] != '0' && line[length] == (char)separator;
    return *line == '#' && !is_error;
}

typedef struct Splitter {
    GridRow *row;
    size_t room;
    bool has_ended, failed;
} Splitter;

static void on_cell(void *cell, size_t length, void *context) {
    (void)length;
    Splitter *splitter = context;
    GridRow *row = splitter->row;
    const char *text = text_trim(cell);
    char *copy = *text ? strdup(text) : NULL;
    if ((*text && !copy) || !AS_MAKE_ROOM(row->cells, splitter->room, (size_t)row->count + 1)) {
        free(copy);
        splitter->failed = true;
        return;
    }
    row->cells[row->count++] = copy;
    row->filled += copy != NULL;
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    ((Splitter *)context)->has_ended = true;
}

static void clear_row(GridRow *row) {
    for (int i = 0; i < row->count; i++) {
        free(row->cells[i]);
    }
    free((void *)row->cells);
    *row = (GridRow){.line = row->line, .is_comment = row->is_comment};
}

// Splits the row that starts at `row->line`. Only well-formed CSV may run over several lines.
static Splitter split_row(GridRow *row, const TableFile *file, unsigned char separator,
                          bool is_strict) {
    Splitter splitter = {.row = row};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL | (is_strict ? CSV_STRICT : 0));
    csv_set_delim(&parser, separator);
    const long end = row->line + (is_strict ? MAX_LINES_IN_A_HEADING : 1);
    for (long number = row->line; number < end && number <= file->head_count; number++) {
        const char *line = file->head[number - 1];
        line += row->is_comment ? strspn(line, "# ") : 0;
        row->last_line = number;
        const size_t length = strlen(line);
        if (csv_parse(&parser, line, length, on_cell, on_row_end, &splitter) < length ||
            csv_parse(&parser, "\n", 1, on_cell, on_row_end, &splitter) < 1 || splitter.has_ended) {
            break;
        }
    }
    if (!is_strict) {
        csv_fini(&parser, on_cell, on_row_end, &splitter);
    }
    csv_free(&parser);
    return splitter;
}

bool table_grid_split(TableGrid *grid, const TableFile *file, unsigned char separator,
                      AsError *error) {
    grid->count = 0;
    grid->separator = separator;
    for (long line = 1; line <= file->head_count;) {
        GridRow *row = &grid->rows[grid->count++];
        *row = (GridRow){.line = line,
                         .is_comment = table_is_comment(file->head[line - 1], separator)};
        Splitter splitter = split_row(row, file, separator, !row->is_comment);
        if (!splitter.has_ended) { // a title may have stray quotes
            clear_row(row);
            splitter = split_row(row, file, separator, false);
        }
        if (splitter.failed) {
            return as_fail(error, AS_FAILED, "out of memory");
        }
        line = row->last_line + 1;
        if (row->filled == 0) {
            clear_row(row);
            grid->count--;
        }
    }
    return true;
}

void table_grid_free(TableGrid *grid) {
    for (int i = 0; i < grid->count; i++) {
        clear_row(&grid->rows[i]);
    }
    grid->count = 0;
}

const char *grid_cell(const GridRow *row, int field) {
    return field >= 0 && field < row->count && row->cells[field] ? row->cells[field] : "";
}
