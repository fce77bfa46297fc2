#include "sim/formats/sizes/reader.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/formats/sizes/across.h"
#include "sim/formats/sizes/marks.h"
#include "sim/io/origin.h"

#include <math.h>
#include <stdlib.h>

#define MAX_VALUE 1e30

typedef struct SizeReader {
    const char *name; // of the file
    Warnings *warnings;
    SizeNotes notes;
    TableHeader header;
    int lower, upper, share; // the columns in use
    SizeTable table;         // an empty share is NaN until all rows are read
    size_t capacity;
    int order; // 1 if the sizes rise, -1 if they fall, 0 until that is known
    bool has_fractions;
    double doubtful_count; // one that may have a thousands separator
} SizeReader;

static int first_present(const TableHeader *header, int column) {
    while (!table_has(header, column)) {
        column++;
    }
    return column;
}

static unsigned words_of(const SizeReader *reader, int column) {
    return reader->header.places[column].heading.words;
}

// Of several columns, takes those that leave the least to assume.
static void choose_columns(SizeReader *reader) {
    SizeTable *table = &reader->table;
    const TableHeader *header = &reader->header;
    const bool has_lower = table_has(header, SIZE_LOWER), has_upper = table_has(header, SIZE_UPPER);
    const bool has_middle = words_of(reader, SIZE_DIAMETER) & SAYS_MIDDLE;
    reader->lower = reader->upper = first_present(header, has_middle && has_upper ? SIZE_LOWER : 0);
    if (has_lower && has_upper) {
        reader->lower = SIZE_LOWER;
        reader->upper = SIZE_UPPER;
        table->mark = MARK_BOTH;
    } else if (reader->lower != SIZE_DIAMETER) {
        table->mark = has_lower ? MARK_LOWER : MARK_UPPER;
    }
    reader->share = first_present(header, SIZE_VOLUME);
    const int first = reader->share - (reader->share - SIZE_VOLUME) % SHARE_FORMS;
    // Beside a lower edge or a middle, a running sum may or may not include the bin.
    if ((reader->lower == SIZE_LOWER || (has_middle && !has_upper)) &&
        table_has(header, first + SHARE_IN_BIN)) {
        reader->share = first + SHARE_IN_BIN;
    }
    table->form = (ShareForm)(reader->share - first);
    table->is_density = words_of(reader, reader->share) & SAYS_DENSITY;
}

static bool choose_basis(SizeReader *reader, AsError *error) {
    unsigned basis = words_of(reader, reader->share) & (SAYS_VOLUME | SAYS_NUMBER);
    basis = basis ? basis : reader->notes.basis;
    basis = !basis && words_of(reader, reader->share) & SAYS_SIEVED ? SAYS_VOLUME : basis;
    reader->table.by_number = basis == SAYS_NUMBER;
    if (basis == SAYS_OTHER) {
        return as_fail(error, AS_BAD_INPUT,
                       "the file says that its shares are neither by volume nor by number; export "
                       "it by volume");
    }
    return basis ||
           as_fail(error, AS_BAD_INPUT,
                   "cannot tell whether \"%s\" is by volume or by number; add one of these "
                   "words to its heading",
                   reader->header.places[reader->share].text);
}

static const char *name_of(int column) {
    return size_table_def.columns[column].name;
}

static bool read_cell(const TableRow *row, int column, double *value, AsError *error) {
    *value = row->values[column];
    if (isnan(*value)) {
        return as_fail(error, AS_BAD_INPUT, "column %s is empty", name_of(column));
    }
    return (*value >= 0 && *value <= MAX_VALUE) ||
           as_fail(error, AS_BAD_INPUT, "column %s: got %g, expected 0 to 1e30", name_of(column),
                   *value);
}

// A table may list the edges, which are one more than the bins, so a share at an end may be empty.
static bool read_share(SizeReader *reader, const TableRow *row, double *share, AsError *error) {
    SizeTable *table = &reader->table;
    if (table->count > 1 && isnan(table->entries[table->count - 1].share)) {
        return as_fail(error, AS_BAD_INPUT,
                       "column %s is empty for the size before this one; write 0 for none",
                       name_of(reader->share));
    }
    *share = row->values[reader->share];
    if (isnan(*share)) {
        return true;
    }
    table->in_percent =
        table->in_percent || (row->written_in[reader->share] == UNIT_PERCENT && !table->is_density);
    if (row->may_be_thousands[reader->share] && row->written_in[reader->share] == NO_UNIT) {
        reader->doubtful_count = *share;
    } else if (*share != floor(*share)) {
        reader->has_fractions = true;
    }
    return read_cell(row, reader->share, share, error);
}

static bool check_counts(const SizeReader *reader, AsError *error) {
    return !reader->table.by_number || reader->table.in_percent || reader->has_fractions ||
           reader->doubtful_count <= 1 ||
           as_fail(error, AS_BAD_INPUT,
                   "cannot tell whether a count is %.3f or %.0f; write counts without a thousands "
                   "separator, or put %% in the heading",
                   reader->doubtful_count, 1000 * reader->doubtful_count);
}

static bool check_order(SizeReader *reader, SizeEntry entry, AsError *error) {
    const SizeTable *table = &reader->table;
    if (entry.lower_um > entry.upper_um) {
        return as_fail(error, AS_BAD_INPUT, "the lower edge, %g um, is above the upper one",
                       entry.lower_um);
    }
    if (table->count == 0) {
        return true;
    }
    const SizeEntry before = table->entries[table->count - 1];
    const bool rises = entry.lower_um >= before.upper_um, falls = entry.upper_um <= before.lower_um;
    if (rises && falls) {
        return table->form != SHARE_IN_BIN ||
               as_fail(error, AS_BAD_INPUT, "the size %g um comes twice", entry.upper_um);
    }
    if (rises == falls) {
        return as_fail(error, AS_BAD_INPUT, "the bin overlaps the one before");
    }
    const int order = rises ? 1 : -1;
    reader->order = reader->order ? reader->order : order;
    return order == reader->order ||
           as_fail(error, AS_BAD_INPUT, "%g um is out of order; sizes must all rise or all fall",
                   entry.upper_um);
}

static bool make_room(SizeReader *reader, AsError *error) {
    SizeTable *table = &reader->table;
    // A bin may take two of the library's rows, and a cumulative table's ends two more.
    const size_t most = table->form == SHARE_IN_BIN ? AS_MAX_SIZE_ROWS / 2 : AS_MAX_SIZE_ROWS - 2;
    if (table->count == most) {
        return as_fail(error, AS_BAD_INPUT, "the table is over the limit of %zu rows", most);
    }
    return AS_MAKE_ROOM(table->entries, reader->capacity, table->count + 1) ||
           as_fail(error, AS_BAD_INPUT, "the table does not fit in memory");
}

static bool add_row(void *context, const TableRow *row, AsError *error) {
    SizeReader *reader = context;
    const bool lacks_an_edge =
        isnan(row->values[reader->lower]) || isnan(row->values[reader->upper]);
    if (isnan(row->values[reader->share]) &&
        (lacks_an_edge || reader->table.form != SHARE_IN_BIN)) {
        return true;
    }
    SizeEntry entry = {0};
    if (!read_cell(row, reader->lower, &entry.lower_um, error) ||
        !read_cell(row, reader->upper, &entry.upper_um, error) ||
        !read_share(reader, row, &entry.share, error) || !check_order(reader, entry, error) ||
        !make_room(reader, error)) {
        return false;
    }
    reader->table.entries[reader->table.count++] = entry;
    return true;
}

static void put_in_order(SizeReader *reader) {
    SizeTable *table = &reader->table;
    SizeEntry *first = table->entries, *last = first + table->count - 1;
    for (SizeEntry *a = first, *b = last; reader->order < 0 && a < b; a++, b--) {
        const SizeEntry kept = *a;
        *a = *b;
        *b = kept;
    }
}

// `is_unlabelled` if nothing tells shares in bins from cumulative ones.
static bool finish(SizeReader *reader, bool is_unlabelled, AsCanDef *can, AsError *error) {
    SizeTable *table = &reader->table;
    if (table->count == 0) {
        return as_fail(error, AS_BAD_INPUT, "column %s is empty", name_of(reader->share));
    }
    put_in_order(reader);
    SizeEntry *first = table->entries, *last = first + table->count - 1;
    const MarkClues clues = {.sizes = &reader->header.places[reader->lower],
                             .shares = &reader->header.places[reader->share],
                             .median_um = reader->notes.median_um,
                             .needs_median = is_unlabelled && reader->notes.median_um > 0,
                             .first_is_empty = isnan(first->share),
                             .last_is_empty = isnan(last->share)};
    first->share = clues.first_is_empty ? 0 : first->share;
    last->share = clues.last_is_empty ? 0 : last->share;
    if (is_unlabelled && table->form == SHARE_IN_BIN && size_table_looks_cumulative(table, 100)) {
        table->form = SHARE_CUMULATIVE;
    }
    const bool is_settled = table->form != SHARE_IN_BIN || table->mark != MARK_MIDDLE;
    return check_counts(reader, error) &&
           (is_settled ||
            size_marks_settle(table, &clues, reader->name, reader->warnings, error)) &&
           size_curve_make(table, reader->name, can, reader->warnings, error);
}

static bool read_rows(SizeReader *reader, TableFile *file, AsError *error) {
    for (long line = 1; line < reader->header.line; line++) {
        size_notes_read(&reader->notes, file->head[line - 1]);
    }
    choose_columns(reader);
    const TableDef *def = &size_table_def;
    return table_check_column(def, &reader->header, reader->lower, error) &&
           table_check_column(def, &reader->header, reader->upper, error) &&
           table_check_column(def, &reader->header, reader->share, error) &&
           choose_basis(reader, error) &&
           table_read_rows(file, reader->name, def, &reader->header,
                           (TableVisitor){add_row, reader}, reader->warnings, error);
}

static bool read_turned(SizeReader *reader, const TurnedTable *turned, AsError *error) {
    reader->notes = turned->notes;
    if (turned->assumes_volume) {
        reader->notes.basis = SAYS_VOLUME;
        warnings_add(reader->warnings,
                     "%s does not say what its shares are of; they are taken to be by volume",
                     input_name_to_show(reader->name));
    }
    FILE *stream = input_open_bytes(turned->text, turned->size, error);
    if (!stream) {
        return false;
    }
    TableFile columns;
    const bool ok = table_file_open(&columns, stream, error) &&
                    table_find_header(&columns, &size_table_def, &reader->header, error) &&
                    read_rows(reader, &columns, error);
    table_file_close(&columns);
    (void)fclose(stream);
    return ok;
}

// A file that is of neither kind is refused for its lack of a header.
static bool read_file(SizeReader *reader, TableFile *file, TurnedTable *turned, AsError *error) {
    if (table_find_header(file, &size_table_def, &reader->header, error)) {
        return read_rows(reader, file, error);
    }
    return size_across_turn(file, turned, error) && turned->text &&
           read_turned(reader, turned, error);
}

bool size_table_read(FILE *stream, const char *name, AsCanDef *can, Warnings *warnings,
                     AsError *error) {
    SizeReader reader = {.name = name, .warnings = warnings};
    TableFile file;
    TurnedTable turned = {0};
    bool ok =
        (table_file_open(&file, stream, error) && read_file(&reader, &file, &turned, error)) ||
        blame_origin((Origin){name, file.line}, error);
    ok = ok && (finish(&reader, turned.text && reader.share >= SIZE_SHARE, can, error) ||
                blame_origin((Origin){name, 0}, error));
    table_file_close(&file);
    free(turned.text);
    free(reader.table.entries);
    return ok;
}

void size_table_write(const AsCanDef *can, FILE *stream) {
    (void)fputs("diameter_um,volume_under\n", stream);
    for (const AsSizeRow *row = can->size_table; row < can->size_table + can->size_rows; row++) {
        (void)fprintf(stream, "%.17g,%.17g\n", row->diameter_um, row->volume_below);
    }
}
