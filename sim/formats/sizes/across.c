#include "sim/formats/sizes/across.h"

#include "sim/base/error.h"
#include "sim/formats/sizes/header.h"
#include "sim/io/table/cell.h"

#include <ctype.h>
#include <string.h>

#define FEWEST_SIZES 3
#define FEWEST_UNLABELLED_SIZES 8 // fewer numbers may rise by chance
#define MOST_SAMPLES 16
#define NUMBER_BYTES 40

// A cell such as "10", "10 um", "10-20" or "% V (0.100-0.117um)".
typedef struct SizeCell {
    char from[NUMBER_BYTES], to[NUMBER_BYTES]; // `to` is empty for a single size
    double value;
    SizeWords words;
} SizeCell;

// The fields that hold the sizes, and all that their cells and labels say.
typedef struct SizeRun {
    int row, first, count;
    SizeWords words;
    bool has_ranges;
} SizeRun;

typedef struct Samples {
    const GridRow *rows[MOST_SAMPLES];
    SizeWords words[MOST_SAMPLES];
    int count;
} Samples;

static const char *take_number(const char *text, char number[NUMBER_BYTES]) {
    size_t length = strspn(text, "0123456789.,");
    if (length > 0 && tolower((unsigned char)text[length]) == 'e') {
        length += 1 + strspn(text + length + 1, "+-");
        length += strspn(text + length, "0123456789");
    }
    text_append(number, NUMBER_BYTES, "%.*s", (int)length, text);
    return text + length;
}

static bool read_size_cell(const char *text, SizeCell *cell) {
    *cell = (SizeCell){0};
    const size_t lead = strcspn(text, "0123456789");
    const char *rest = take_number(text + lead, cell->from);
    const char *after_dash = rest + strspn(rest, " -");
    after_dash += text_starts_with(after_dash, "to ") ? strlen("to ") : 0;
    if (after_dash > rest && isdigit((unsigned char)*after_dash)) {
        rest = take_number(after_dash, cell->to);
    }
    char words[MAX_HEADING_BYTES] = "";
    text_append(words, sizeof words, "%.*s %s", (int)lead, text, rest);
    cell->words = size_words_of(words);
    CellNumber number;
    const bool is_number = table_cell_number(cell->from, QUANTITY_LENGTH, &number);
    cell->value = number.value;
    // "D10 (um)" and "d (0.1)" name percentiles.
    return is_number && !(cell->words.says & (SAYS_UNKNOWN | SAYS_DIAMETER | SAYS_OTHER));
}

static SizeRun run_from(const GridRow *row, int first) {
    SizeRun run = {.first = first};
    SizeCell cell, before = {0};
    bool rises = false;
    for (; read_size_cell(grid_cell(row, first + run.count), &cell); run.count++) {
        if (run.count == 0) {
            run.words = cell.words;
            run.has_ranges = *cell.to;
        }
        rises = run.count == 1 ? cell.value > before.value : rises;
        if (cell.words.says != run.words.says || cell.words.length != run.words.length ||
            (*cell.to != '\0') != run.has_ranges ||
            (run.count > 0 && !(rises ? cell.value > before.value : cell.value < before.value))) {
            break;
        }
        before = cell;
    }
    return run;
}

static SizeRun longest_run(const TableGrid *grid, int row) {
    SizeRun longest = {0};
    for (int field = 0; field < grid->rows[row].count;) {
        const SizeRun run = run_from(&grid->rows[row], field);
        longest = run.count > longest.count ? run : longest;
        field += run.count > 2 ? run.count : 1;
    }
    longest.row = row;
    return longest;
}

static void add_label(SizeWords *words, const char *label) {
    const SizeWords added = size_words_of(label);
    if (!(added.says & SAYS_UNKNOWN)) {
        words->says |= added.says;
        words->length = words->length != NO_UNIT ? words->length : added.length;
    }
}

static bool is_sample(const GridRow *row, const SizeRun *run) {
    int numbers = 0;
    for (int i = 0; i < run->count; i++) {
        numbers += table_cell_is_number(grid_cell(row, run->first + i));
    }
    return !row->is_comment && 2 * numbers > run->count;
}

// A row's own label may tell it from the others, as "Volume %" and "Cumulative volume %" do.
static bool find_samples(const TableGrid *grid, const SizeRun *run, Samples *samples,
                         AsError *error) {
    for (const GridRow *row = grid->rows + run->row + 1; row < grid->rows + grid->count; row++) {
        if (!is_sample(row, run) || samples->count == MOST_SAMPLES) {
            continue;
        }
        SizeWords words = {0};
        add_label(&words, grid_cell(row, run->first - 1));
        words.says |= words.length == NO_UNIT ? run->words.says & ~(unsigned)ABOUT_SIZES : 0;
        for (int i = 0; i < samples->count; i++) {
            if (samples->words[i].says == words.says) {
                return as_fail(error, AS_BAD_INPUT,
                               "there is a sample on line %ld and another on line %ld, and a can "
                               "takes one; delete the others, or start their lines with #",
                               samples->rows[i]->line, row->line);
            }
        }
        samples->rows[samples->count] = row;
        samples->words[samples->count++] = words;
    }
    return true;
}

// The sample's other cells stand under headings in the row of sizes, or in the one above.
static SizeNotes read_notes(const TableFile *file, const TableGrid *grid, const SizeRun *run,
                            const GridRow *sample) {
    SizeNotes notes = {0};
    for (int field = 0; field < sample->count; field++) {
        const char *label = grid_cell(&grid->rows[run->row], field);
        label = *label || run->row == 0 ? label : grid_cell(&grid->rows[run->row - 1], field);
        char text[MAX_HEADING_BYTES] = "";
        text_append(text, sizeof text, "%s: %s", label, grid_cell(sample, field));
        size_notes_read(&notes, text);
    }
    for (long line = 1; line < grid->rows[run->row].line; line++) {
        size_notes_read(&notes, file->head[line - 1]);
    }
    return notes;
}

static void write_header(const SizeRun *run, const Samples *samples, FILE *stream) {
    const SizeWords sizes = {run->words.says & ABOUT_SIZES, run->words.length};
    if (run->has_ranges) {
        size_words_write((SizeWords){SAYS_LOWER, sizes.length}, stream);
        (void)fputc('\t', stream);
    }
    size_words_write(run->has_ranges ? (SizeWords){SAYS_UPPER, sizes.length} : sizes, stream);
    for (int i = 0; i < samples->count; i++) {
        SizeWords words = samples->words[i];
        words.says |= words.length == NO_UNIT ? SAYS_SHARE : 0;
        (void)fputc('\t', stream);
        size_words_write(words, stream);
    }
}

static bool write_columns(const GridRow *sizes, const SizeRun *run, const Samples *samples,
                          TurnedTable *turned, AsError *error) {
    FILE *stream = open_memstream(&turned->text, &turned->size);
    if (!stream) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    write_header(run, samples, stream);
    for (int field = run->first; field < run->first + run->count; field++) {
        SizeCell cell;
        read_size_cell(grid_cell(sizes, field), &cell);
        (void)fprintf(stream, "\n%s%s%s", cell.from, run->has_ranges ? "\t" : "", cell.to);
        for (int i = 0; i < samples->count; i++) {
            (void)fputc('\t', stream);
            text_write_quoted("", grid_cell(samples->rows[i], field), stream);
        }
    }
    return fclose(stream) == 0 || as_fail(error, AS_FAILED, "out of memory");
}

static bool turn_run(TableFile *file, const TableGrid *grid, SizeRun run, TurnedTable *turned,
                     AsError *error) {
    const GridRow *sizes = &grid->rows[run.row];
    add_label(&run.words, grid_cell(sizes, run.first - 1));
    add_label(&run.words, run.row > 0 ? grid_cell(sizes - 1, run.first) : "");
    if (run.words.length == NO_UNIT && run.count < FEWEST_UNLABELLED_SIZES) {
        return true;
    }
    Samples samples = {0};
    const bool is_one = find_samples(grid, &run, &samples, error);
    if (samples.count == 0) {
        return true;
    }
    file->line = samples.rows[0]->line;
    turned->notes = read_notes(file, grid, &run, samples.rows[0]);
    // A Mastersizer 3000 labels nothing, but gives its median, and works in micrometres of volume.
    if (run.words.length == NO_UNIT && turned->notes.median_um > 0) {
        run.words.length = UNIT_UM;
        turned->assumes_volume = !turned->notes.basis;
    }
    if (run.words.length == NO_UNIT) {
        file->line = sizes->line;
        return as_fail(error, AS_BAD_INPUT,
                       "this row seems to list sizes, but not what they are; in the cell before "
                       "them write lower_um, middle_um or upper_um, and before the shares volume, "
                       "number or volume_under");
    }
    return is_one && write_columns(sizes, &run, &samples, turned, error);
}

// Only the longest row of sizes is tried, since a sample's own figures may rise too.
static bool turn_grid(TableFile *file, const TableGrid *grid, TurnedTable *turned, AsError *error) {
    SizeRun longest = {0};
    for (int row = 0; row < grid->count; row++) {
        const SizeRun run = longest_run(grid, row);
        longest = run.count > longest.count ? run : longest;
    }
    return longest.count < FEWEST_SIZES || turn_run(file, grid, longest, turned, error);
}

bool size_across_turn(TableFile *file, TurnedTable *turned, AsError *error) {
    *turned = (TurnedTable){0};
    bool ok = true;
    for (const char *separator = TABLE_SEPARATORS; *separator && ok && !turned->text; separator++) {
        TableGrid grid;
        ok = table_grid_split(&grid, file, (unsigned char)*separator, error) &&
             turn_grid(file, &grid, turned, error);
        table_grid_free(&grid);
    }
    return ok;
}
