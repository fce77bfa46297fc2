#include "app/report/sweep_report.h"

#include "app/report/html.h"
#include "app/report/sweep_curves.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <math.h>
#include <string.h>

#define BEST_ROWS 5
#define MEETS_FROM 0.99 // of the area

typedef struct Column {
    const char *heading;
    const char *figure; // a sweep's column
    int decimals;       // or -1 for three digits
    double scale;
} Column;

static const Column columns[] = {
    {"In spec, %", "share_within", 1, 100},
    {"Mean, µm", "mean_um", -1, 1},
    {"Min, µm", "min_um", -1, 1},
    {"Max, µm", "max_um", -1, 1},
    {"Width, cm", "width_cm", -1, 1},
    {"Overlap, %", "overlap", 0, 100},
    {"Transfer, %", "job_efficiency", 1, 100},
    {"Used, g", "used_g", -1, 1},
    {"Wasted, g", "job_wasted_g", -1, 1},
    {"Outside, g", "outside_g", -1, 1},
};

// More area in specification is better, up to what meets it; after that, less paint.
static bool is_better(const SweepRow *a, const SweepRow *b) {
    const double a_share = fmin(sweep_figure(a, "share_within"), MEETS_FROM);
    const double b_share = fmin(sweep_figure(b, "share_within"), MEETS_FROM);
    return a_share != b_share ? a_share > b_share
                              : sweep_figure(a, "used_g") < sweep_figure(b, "used_g");
}

// Returns how many there are. A row with nothing in specification is not among them.
static int find_best(const SweepResults *results, const SweepRow *best[BEST_ROWS + 1]) {
    int count = 0;
    for (const SweepRow *row = results->rows; row < results->rows + results->count; row++) {
        if (sweep_figure(row, "share_within") > 0) {
            int place = count;
            for (; place > 0 && is_better(row, best[place - 1]); place--) {
                best[place] = best[place - 1];
            }
            best[place] = row;
            count += count < BEST_ROWS;
        }
    }
    return count;
}

// The last part of a key, unless that would make two headings alike.
static const char *short_key(const SweepPlan *plan, int axis) {
    const char *end = strrchr(plan->axes[axis].key, '.');
    for (int other = 0; other < plan->axis_count; other++) {
        if (other != axis && text_same(end, strrchr(plan->axes[other].key, '.'))) {
            return plan->axes[axis].key;
        }
    }
    return end + 1;
}

static HtmlTable begin_rows(const SweepPlan *plan, FILE *page) {
    const char *headings[1 + MAX_SWEEP_AXES + COUNT_OF(columns)] = {"Run"};
    int count = 1;
    for (int axis = 0; axis < plan->axis_count; axis++) {
        headings[count++] = short_key(plan, axis);
    }
    for (int i = 0; i < COUNT_OF(columns); i++) {
        headings[count++] = columns[i].heading;
    }
    return html_begin_table(page, headings, count);
}

static void write_row(const SweepPlan *plan, const SweepRow *row, HtmlTable *table) {
    html_cell(table, "%d%s", row->run + 1, *row->warnings || row->why_incomplete ? "*" : "");
    for (int axis = 0; axis < plan->axis_count; axis++) {
        html_cell(table, "%s", input_name_to_show(sweep_value(plan, row->run, axis)));
    }
    for (const Column *column = columns; column < columns + COUNT_OF(columns); column++) {
        const double value = column->scale * sweep_figure(row, column->figure);
        if (column->decimals >= 0 && isfinite(value)) {
            html_cell(table, "%.*f", column->decimals, value);
        } else {
            html_cell(table, "%s", figure(value, 3).text);
        }
    }
}

static const char *advice_on(const SweepRow *best) {
    const bool is_noise = best && sweep_figure(best, "noise_um") > sweep_figure(best, "std_um");
    return is_noise ? "The best run's readings are noisier than its film is uneven: raise the rate."
                    : "Try other values, or measure less: film.size on the paper, or a part's "
                      "film_facing and film_size, can leave out edges and hidden faces.";
}

// `best` is NULL if no run has any area in specification.
static void write_verdict(const SweepResults *results, const SweepRow *best, FILE *page) {
    int specified = 0, meeting = 0;
    for (const SweepRow *row = results->rows; row < results->rows + results->count; row++) {
        specified += row->spec.target_um > 0;
        meeting += sweep_figure(row, "share_within") >= MEETS_FROM;
    }
    if (specified == 0) {
        html_element(page, "p", NULL, "Set film.target_um to rank the runs by a specification.");
    } else {
        html_element(page, "p", NULL,
                     "Runs with at least %g %% of the area in specification: %d of %d. %s",
                     100 * MEETS_FROM, meeting, results->count,
                     meeting > 0 ? "Of those, the best uses the least paint." : advice_on(best));
    }
}

static void write_best(const SweepResults *results, const SweepRow **best, int count, FILE *page) {
    html_element(page, "h2", NULL, "Best runs");
    write_verdict(results, count > 0 ? best[0] : NULL, page);
    if (count == 0) {
        return;
    }
    html_element(page, "p", "note", "The specification is %g µm ± %g %% for run %d.",
                 best[0]->spec.target_um, best[0]->spec.tolerance_percent, best[0]->run + 1);
    HtmlTable table = begin_rows(results->plan, page);
    for (int i = 0; i < count; i++) {
        write_row(results->plan, best[i], &table);
    }
    html_end_table(&table);
}

// Neighbouring runs with the same warnings share an entry.
static void write_row_warnings(const SweepResults *results, FILE *page) {
    const SweepRow *end = results->rows + results->count;
    for (const SweepRow *row = results->rows; row < end; row++) {
        const SweepRow *first = row;
        while (row + 1 < end && strcmp(row[1].warnings, first->warnings) == 0 &&
               row[1].why_incomplete == first->why_incomplete) {
            row++;
        }
        char runs[64] = "";
        text_append(runs, sizeof runs, row == first ? "Run %d" : "Runs %d to %d", first->run + 1,
                    row->run + 1);
        if (first->why_incomplete) {
            html_element(page, "p", "note", "* %s: incomplete, as %s", runs, first->why_incomplete);
        }
        for (const char *line = first->warnings; *line; line += strspn(line, "\n")) {
            const size_t length = strcspn(line, "\n");
            html_element(page, "p", "note", "* %s: %.*s", runs, (int)length, line);
            line += length;
        }
    }
}

static void write_all_rows(const SweepResults *results, FILE *page) {
    html_element(page, "h2", NULL, "All runs");
    HtmlTable table = begin_rows(results->plan, page);
    for (int i = 0; i < results->count; i++) {
        write_row(results->plan, &results->rows[i], &table);
    }
    html_end_table(&table);
    write_row_warnings(results, page);
}

static void begin_page(const SweepResults *results, FILE *page) {
    const int total = sweep_run_count(results->plan);
    char subtitle[96] = "";
    if (results->count == total) {
        text_append(subtitle, sizeof subtitle, "%d run%s", total, total == 1 ? "" : "s");
    } else {
        text_append(subtitle, sizeof subtitle, "Runs %d to %d of %d", results->rows[0].run + 1,
                    results->rows[0].run + results->count, total);
    }
    html_begin_page(page, "Spray sweep", subtitle);
}

static void name_surface(const AsScene *scene, FILE *page) {
    if (paper_is_backdrop(scene)) {
        const int part = leading_part(scene);
        html_element(
            page, "p", NULL, "The film's figures are those of part %s%s.", scene->parts[part].name,
            isnan(scene->parts[part].region.facing.x) ? ", on its thicker side if it is open" : "");
    }
}

bool sweep_write_report(const SweepResults *results, SweepScenes *scenes, const Warnings *warnings,
                        FILE *page, AsError *error) {
    const SweepRow *best[BEST_ROWS + 1];
    const int best_count = find_best(results, best);
    const SweepRow *reference = best_count > 0 ? best[0] : results->rows;
    const AsScene *scene = sweep_scene_load(scenes, reference->run, error);
    if (!scene) {
        return false;
    }
    begin_page(results, page);
    html_illustrative(page, scene);
    html_warnings(page, warnings);
    name_surface(scene, page);
    write_best(results, best, best_count, page);
    bool ok = sweep_write_curves(results, reference, page, error);
    write_all_rows(results, page);
    html_element(page, "h2", NULL, "Config of run %d", reference->run + 1);
    ok = ok && html_config(page, scene, error);
    html_end_page(page);
    return ok;
}
