#include "sim/io/table/reader.h"

#include "sim/base/error.h"
#include "sim/io/origin.h"
#include "sim/io/table/cell.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct TableReader {
    const TableDef *def;
    const TableHeader *header;
    TableVisitor visitor;
    TableRow row;
    long row_line;
    int field;
    size_t row_bytes; // a quoted cell can keep a row open over several lines
    bool row_has_text, row_starts_with_word, row_is_total;
    AsError row_fault; // its first, with the status AS_OK if it has none
    size_t rows;

    char mark;           // the decimal mark of the numbers so far, or 0
    bool mark_is_proven; // by a number in which it cannot part thousands
    char doubtful[32];   // a number in which it may
    long doubtful_line;

    AsError footer_fault; // what is wrong with the footer's first row, if it turns out to be none
    long footer_line, unread_line;

    AsError *error;
    bool failed;
} TableReader;

// Points are at home between commas, and commas between semicolons. Elsewhere, 1,200 mm may well be
// over a metre.
static void note_mark(TableReader *reader, int column, const char *text, CellNumber number) {
    const Unit unit = reader->row.written_in[column], own = reader->def->columns[column].unit;
    const bool is_at_home = (number.mark == ',') == (reader->header->separator == ';');
    reader->mark = number.mark;
    reader->mark_is_proven = reader->mark_is_proven || !number.may_be_thousands;
    if (!is_at_home && !*reader->doubtful && unit != NO_UNIT && unit != UNIT_PERCENT &&
        unit_convert(1, unit, own) < 1) {
        text_append(reader->doubtful, sizeof reader->doubtful, "%s", text);
        reader->doubtful_line = reader->row_line;
    }
}

static bool read_word(TableReader *reader, int index, const char *text, AsError *error) {
    const TableColumn *column = &reader->def->columns[index];
    bool is_on = false;
    if (column->is_switch && text_to_switch(text, &is_on)) {
        reader->row.values[index] = is_on;
        return true;
    }
    const char *first_mark = strpbrk(text, ".,");
    as_fail(error, AS_BAD_INPUT, "column %s: got \"%.80s\", expected a number", column->name, text);
    if (first_mark && strpbrk(first_mark + 1, ".,")) {
        text_append(error->message, sizeof error->message, " with no thousands separator");
    } else if (column->unit != NO_UNIT) {
        text_append(error->message, sizeof error->message, ", bare or in ");
        units_append_allowed(error->message, sizeof error->message, unit_quantity(column->unit));
    }
    return false;
}

static bool read_number(TableReader *reader, int index, const char *text, AsError *error) {
    const TableColumn *column = &reader->def->columns[index];
    TableRow *row = &reader->row;
    CellNumber number;
    if (!table_cell_number(text, unit_quantity(column->unit), &number) ||
        (number.unit != NO_UNIT && column->unit == NO_UNIT)) {
        return read_word(reader, index, text, error);
    }
    // With both marks about, 1,234 could be either a little over one or over a thousand.
    if (number.mark && reader->mark && number.mark != reader->mark) {
        return as_fail(error, AS_BAD_INPUT,
                       "column %s: \"%.80s\" mixes decimal points and commas in one file; use one, "
                       "and no thousands separator",
                       column->name, text);
    }
    const Unit unit = number.unit != NO_UNIT ? number.unit : row->written_in[index];
    const Unit wanted = column->unit != NO_UNIT ? column->unit : UNIT_M; // a direction's
    row->values[index] = unit != NO_UNIT ? unit_convert(number.value, unit, wanted) : number.value;
    row->written_in[index] = unit;
    row->clock = column->is_clock ? table_cell_digits(text) : row->clock;
    row->may_be_thousands[index] = number.may_be_thousands;
    if (number.mark) {
        note_mark(reader, index, text, number);
    }
    return true;
}

static bool read_cell(TableReader *reader, int field, const char *text, AsError *error) {
    const TableHeader *header = reader->header;
    if (field >= header->field_count) {
        return as_fail(error, AS_BAD_INPUT, "the row has more cells than the header's %d%s",
                       header->field_count,
                       header->separator == ','
                           ? "; with decimal commas, separate the cells by semicolons"
                           : "");
    }
    for (int i = 0; i < reader->def->column_count; i++) {
        if (header->places[i].field == field) {
            return read_number(reader, i, text, error);
        }
    }
    return true;
}

static void on_cell(void *cell, size_t length, void *context) {
    (void)length;
    TableReader *reader = context;
    const int field = reader->field++;
    const char *text = text_trim(cell);
    if (!*text || strcmp(text, "-") == 0) {
        return;
    }
    if (!reader->row_has_text && reader->def->may_have_footer) {
        reader->row_starts_with_word = isalpha((unsigned char)*text) && !text_same(text, "nan");
        reader->row_is_total = text_same(text, "total") || text_same(text, "sum");
    }
    reader->row_has_text = true;
    AsError later_fault;
    read_cell(reader, field, text,
              reader->row_fault.status == AS_OK ? &reader->row_fault : &later_fault);
}

static void start_row(TableReader *reader) {
    for (int i = 0; i < reader->def->column_count; i++) {
        reader->row.has_column[i] = table_has(reader->header, i);
        reader->row.values[i] = NAN;
        reader->row.written_in[i] = reader->header->places[i].heading.unit;
    }
    reader->field = 0;
    reader->row_bytes = 0;
    reader->row_has_text = reader->row_starts_with_word = reader->row_is_total = false;
    reader->row_fault.status = AS_OK;
}

static bool has_values(const TableReader *reader) {
    for (int i = 0; i < reader->def->column_count; i++) {
        if (!isnan(reader->row.values[i])) {
            return true;
        }
    }
    return false;
}

static bool take_row(TableReader *reader) {
    const bool is_sound = reader->row_fault.status == AS_OK;
    if (reader->footer_line == 0 && reader->rows > 0 && reader->row_starts_with_word &&
        (!is_sound || reader->row_is_total)) {
        reader->footer_line = reader->row_line;
        reader->footer_fault = reader->row_fault;
    }
    if (reader->footer_line == 0) {
        reader->rows++;
        return is_sound
                   ? reader->visitor.visit(reader->visitor.context, &reader->row, reader->error)
                   : as_fail(reader->error, AS_BAD_INPUT, "%s", reader->row_fault.message);
    }
    if (is_sound && has_values(reader)) {
        reader->row_line = reader->footer_line;
        return as_fail(reader->error, AS_BAD_INPUT,
                       "%s; numbers go on below, and a file may hold only one table",
                       reader->footer_fault.message);
    }
    if (reader->unread_line == 0 && !reader->row_is_total) {
        reader->unread_line = reader->row_line;
    }
    return true;
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    TableReader *reader = context;
    reader->failed = reader->failed || (reader->row_has_text && !take_row(reader));
    start_row(reader);
}

static bool refuse_quotes(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "a quote is out of place or never closed");
}

static bool parse_line(TableReader *reader, struct csv_parser *parser, const char *line) {
    if (reader->row_bytes == 0 &&
        (!line[strspn(line, " \t")] || table_is_comment(line, reader->header->separator))) {
        return true;
    }
    const size_t length = strlen(line);
    reader->row_bytes += length + 1;
    const bool is_parsed = csv_parse(parser, line, length, on_cell, on_row_end, reader) == length &&
                           csv_parse(parser, "\n", 1, on_cell, on_row_end, reader) == 1;
    return !reader->failed &&
           ((is_parsed && reader->row_bytes <= MAX_LINE_BYTES) || refuse_quotes(reader->error));
}

static bool parse_lines(TableReader *reader, TableFile *file) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
    csv_set_delim(&parser, reader->header->separator);
    start_row(reader);
    bool ok = true;
    for (const char *line; ok && (line = table_file_next(file, reader->error));) {
        reader->row_line = reader->row_bytes == 0 ? file->line : reader->row_line;
        ok = parse_line(reader, &parser, line);
    }
    csv_free(&parser);
    if (file->lines.failed) {
        return false;
    }
    if (!ok || reader->row_bytes > 0) {
        file->line = reader->row_line;
        return ok && refuse_quotes(reader->error);
    }
    return reader->rows > 0 || as_fail(reader->error, AS_BAD_INPUT, "no rows follow the header");
}

bool table_read_rows(TableFile *file, const char *name, const TableDef *def,
                     const TableHeader *header, TableVisitor visitor, Warnings *warnings,
                     AsError *error) {
    TableReader reader = {.def = def, .header = header, .visitor = visitor, .error = error};
    if (!parse_lines(&reader, file)) {
        return false;
    }
    if (*reader.doubtful && !reader.mark_is_proven) {
        file->line = reader.doubtful_line;
        return as_fail(error, AS_BAD_INPUT,
                       "cannot tell whether the mark in %s is a decimal one or parts thousands; "
                       "write numbers without a thousands separator, or with more or fewer than "
                       "three decimals",
                       reader.doubtful);
    }
    if (*header->ignored) {
        warnings_add(warnings, "%s: ignoring the columns %s", input_name_to_show(name),
                     header->ignored);
    }
    if (reader.unread_line > 0) {
        warnings_add(warnings, "%s:%ld: ignoring the text below the table",
                     input_name_to_show(name), reader.unread_line);
    }
    return true;
}

bool table_read(FILE *stream, const char *name, const TableDef *def, TableVisitor visitor,
                Warnings *warnings, AsError *error) {
    TableFile file;
    TableHeader header;
    bool ok =
        table_file_open(&file, stream, error) && table_find_header(&file, def, &header, error);
    for (int i = 0; ok && i < def->column_count; i++) {
        ok = table_check_column(def, &header, i, error);
    }
    ok = ok && table_read_rows(&file, name, def, &header, visitor, warnings, error);
    table_file_close(&file);
    return ok || blame_origin((Origin){name, file.line}, error);
}
