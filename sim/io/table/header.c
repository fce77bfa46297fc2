#include "sim/io/table/header.h"

#include "sim/base/error.h"
#include "sim/io/table/cell.h"

#include <string.h>

#define MAX_HEADER_ROWS 6

typedef struct Candidate {
    TableHeader header;
    int first_row; // in the grid
    int matches;
    bool is_enough;
} Candidate;

// The rows that a header may be made of, from the last upwards.
typedef struct Stack {
    const GridRow *rows[MAX_HEADER_ROWS];
    int count;
} Stack;

bool table_has(const TableHeader *header, int column) {
    return header->places[column].field != NO_COLUMN;
}

// A comment with cells may be a header, as NumPy writes it. One without is a remark.
static bool is_remark(const GridRow *row) {
    return row->is_comment && row->filled < 2;
}

static Stack stack_up_from(const TableGrid *grid, int last_row) {
    Stack stack = {0};
    for (int i = last_row; i >= 0 && stack.count < MAX_HEADER_ROWS; i--) {
        if (!is_remark(&grid->rows[i])) {
            stack.rows[stack.count++] = &grid->rows[i];
        }
    }
    return stack;
}

// "x" over "mm" gives "x (mm)".
static void join(const Stack *stack, int height, int field, char text[MAX_HEADING_BYTES]) {
    *text = '\0';
    for (int i = height; i-- > 0;) {
        const char *cell = grid_cell(stack->rows[i], field);
        if (*cell) {
            const bool is_bare = !*text || strchr("([", *cell);
            text_append(text, MAX_HEADING_BYTES, is_bare ? "%s%s" : "%s(%s)", *text ? " " : "",
                        cell);
        }
    }
}

// The best reading of a field, and of equals the one from the most rows. Returns how many.
static int read_field(const TableDef *def, const Stack *stack, int field, TablePlace *place) {
    *place = (TablePlace){.field = field, .heading = {.column = NO_COLUMN}};
    int best_height = 1;
    for (int height = stack->count; height > 0; height--) {
        if (!*grid_cell(stack->rows[height - 1], field)) {
            continue;
        }
        char text[MAX_HEADING_BYTES];
        join(stack, height, field, text);
        const Heading heading = def->read_heading
                                    ? def->read_heading(text)
                                    : table_heading_by_name(text, def->columns, def->column_count);
        const bool takes_data_for_unit = heading.match == MATCH_BAD_UNIT &&
                                         table_cell_is_number(grid_cell(stack->rows[0], field));
        if (heading.match > place->heading.match && !takes_data_for_unit) {
            place->heading = heading;
            memcpy(place->text, text, sizeof text);
            best_height = height;
        }
    }
    return place->heading.column == NO_COLUMN ? 1 : best_height;
}

static void take_place(TablePlace *taken, const TablePlace *offered) {
    if (offered->heading.match > taken->heading.match) {
        *taken = *offered;
    } else if (offered->heading.match == taken->heading.match) {
        memcpy(taken->repeat, offered->text, sizeof taken->repeat);
    }
}

static int widest(const Stack *stack, int height) {
    int width = 0;
    for (int i = 0; i < height; i++) {
        width = stack->rows[i]->count > width ? stack->rows[i]->count : width;
    }
    return width;
}

static void list_ignored(const TableDef *def, const Stack *stack, int height, TableHeader *header) {
    char *list = header->ignored;
    for (int field = 0; field < header->field_count; field++) {
        bool is_used = false;
        for (int i = 0; i < def->column_count; i++) {
            is_used = is_used || header->places[i].field == field;
        }
        char text[MAX_HEADING_BYTES];
        join(stack, height, field, text);
        if (*text && !is_used) {
            text_append(list, sizeof header->ignored, "%s%s", *list ? ", " : "", text);
        }
    }
}

static const char *missing_column(const TableDef *def, const TableHeader *header) {
    for (int i = 0; i < def->column_count; i++) {
        if (def->columns[i].is_required && !table_has(header, i)) {
            return def->columns[i].name;
        }
    }
    return NULL;
}

static Candidate try_header(const TableDef *def, const TableGrid *grid, int last_row) {
    Candidate candidate = {.header = {.separator = grid->separator}};
    TableHeader *header = &candidate.header;
    for (int i = 0; i < MAX_TABLE_COLUMNS; i++) {
        header->places[i].field = NO_COLUMN;
    }
    const Stack stack = stack_up_from(grid, last_row);
    int height = 1;
    for (int field = 0, width = widest(&stack, stack.count); field < width; field++) {
        TablePlace place;
        const int rows = read_field(def, &stack, field, &place);
        height = rows > height ? rows : height;
        if (place.heading.column != NO_COLUMN) {
            take_place(&header->places[place.heading.column], &place);
        }
    }
    for (int i = 0; i < def->column_count; i++) {
        candidate.matches += header->places[i].heading.match > MATCH_BAD_UNIT;
    }
    candidate.first_row = (int)(stack.rows[height - 1] - grid->rows);
    candidate.is_enough = def->is_enough ? def->is_enough(header) : !missing_column(def, header);
    header->line = stack.rows[height - 1]->line;
    header->last_line = stack.rows[0]->last_line;
    header->field_count = widest(&stack, height);
    if (candidate.matches > 0) {
        list_ignored(def, &stack, height, header);
    }
    return candidate;
}

// Columns without a unit do not count, as a row of units may give them a 1.
static bool holds_data(const TableDef *def, const TableHeader *header, const GridRow *row) {
    for (int i = 0; i < def->column_count && !row->is_comment; i++) {
        if (def->columns[i].unit != NO_UNIT &&
            table_cell_is_number(grid_cell(row, header->places[i].field))) {
            return true;
        }
    }
    return false;
}

static bool is_better(const Candidate *candidate, const Candidate *other) {
    return candidate->is_enough != other->is_enough ? candidate->is_enough
                                                    : candidate->matches > other->matches;
}

// True if `found` is a header with numbers below it. Otherwise it is the nearest to one so far.
static bool search(const TableDef *def, const TableGrid *grid, Candidate *found) {
    Candidate above = {0};
    for (int i = 0; i < grid->count; i++) {
        const GridRow *row = &grid->rows[i];
        if (above.is_enough && holds_data(def, &above.header, row)) {
            *found = above;
            return true;
        }
        if (is_remark(row)) {
            continue;
        }
        const Candidate candidate = try_header(def, grid, i);
        if (!row->is_comment || !is_better(&above, &candidate)) {
            above = candidate;
        }
        if (is_better(&candidate, found)) {
            *found = candidate;
        }
    }
    return false;
}

static void state_unit(const char *text, const TableColumn *column, TablePlace *place) {
    Unit stated[QUANTITIES];
    if (place->heading.unit == NO_UNIT && unit_quantity(column->unit) >= QUANTITY_SPEED) {
        unit_stated(text, unit_quantity(column->unit), &place->heading.unit);
    } else if (place->heading.unit == NO_UNIT && units_stated(text, stated)) {
        place->heading.unit = stated[unit_quantity(column->unit)];
    }
}

static bool is_all_units(const GridRow *row) {
    for (int field = 0; field < row->count; field++) {
        Unit stated[QUANTITIES];
        if (!units_stated(grid_cell(row, field), stated)) {
            return false;
        }
    }
    return true;
}

static bool has_number(const GridRow *row) {
    for (int field = 0; field < row->count; field++) {
        if (table_cell_is_number(grid_cell(row, field))) {
            return true;
        }
    }
    return false;
}

// Columns that state no unit take it from the rows above the header: from a cell right above them,
// or else from any such as "Units: mm", or "Position (mm)" over a group of columns.
static void take_units_from_title(const GridRow *row, const TableDef *def, TableHeader *header) {
    if (has_number(row)) { // then the unit is that number's
        return;
    }
    const bool is_about_units = is_all_units(row);
    for (int i = 0; i < def->column_count && is_about_units; i++) {
        state_unit(grid_cell(row, header->places[i].field), &def->columns[i], &header->places[i]);
    }
    for (int field = 0; field < row->count; field++) {
        const char *cell = grid_cell(row, field);
        for (int i = 0; i < def->column_count && (is_about_units || strchr(cell, ' ')); i++) {
            state_unit(cell, &def->columns[i], &header->places[i]);
        }
    }
}

bool table_take_units(const TableFile *file, const TableDef *def, TableHeader *header,
                      AsError *error) {
    TableGrid grid;
    const bool ok = table_grid_split(&grid, file, header->separator, error);
    for (int i = grid.count; ok && i-- > 0;) {
        if (grid.rows[i].line <= header->last_line) {
            take_units_from_title(&grid.rows[i], def, header);
        }
    }
    table_grid_free(&grid);
    return ok;
}

static bool refuse(const TableDef *def, const Candidate *nearest, AsError *error) {
    const char *ignored = nearest->header.ignored;
    if (def->advice) {
        return *ignored ? as_fail(error, AS_BAD_INPUT, "cannot tell what is meant by %s; %s",
                                  ignored, def->advice)
                        : as_fail(error, AS_BAD_INPUT, "%s", def->advice);
    }
    if (nearest->matches > 0) {
        as_fail(error, AS_BAD_INPUT, "the header has no column %s",
                missing_column(def, &nearest->header));
    } else {
        as_fail(error, AS_BAD_INPUT, "found no header");
    }
    const char *lead = "; it must name the columns";
    for (int i = 0; i < def->column_count; i++) {
        if (def->columns[i].is_required) {
            text_append(error->message, sizeof error->message, "%s %s", lead, def->columns[i].name);
            lead = ",";
        }
    }
    text_append(error->message, sizeof error->message, ", separated by commas, semicolons or tabs");
    return false;
}

bool table_find_header(TableFile *file, const TableDef *def, TableHeader *header, AsError *error) {
    Candidate found = {.header = {.line = 1}};
    for (int i = 0; i < MAX_TABLE_COLUMNS; i++) {
        found.header.places[i].field = NO_COLUMN;
    }
    bool ok = true, is_sure = false;
    for (const char *separator = TABLE_SEPARATORS; *separator && ok && !is_sure; separator++) {
        TableGrid grid;
        ok = table_grid_split(&grid, file, (unsigned char)*separator, error);
        is_sure = ok && search(def, &grid, &found);
        for (int i = found.first_row; is_sure && i-- > 0;) {
            take_units_from_title(&grid.rows[i], def, &found.header);
        }
        table_grid_free(&grid);
    }
    *header = found.header;
    file->line = found.is_enough ? header->last_line : header->line;
    return ok && (found.is_enough || refuse(def, &found, error));
}

bool table_check_column(const TableDef *def, const TableHeader *header, int column,
                        AsError *error) {
    const TablePlace *place = &header->places[column];
    if (place->heading.match == MATCH_BAD_UNIT) {
        as_fail(error, AS_BAD_INPUT, "column \"%s\": expected its unit to be ", place->text);
        units_append_allowed(error->message, sizeof error->message,
                             unit_quantity(def->columns[column].unit));
        return false;
    }
    return !*place->repeat ||
           as_fail(error, AS_BAD_INPUT,
                   "column %s comes twice, as \"%s\" and \"%s\"; of several samples keep one, and "
                   "put the parts of one table below each other",
                   def->columns[column].name, place->text, place->repeat);
}
