#include "app/report/sweep_curves.h"

#include "app/report/chart.h"
#include "app/report/html.h"
#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LINES 7
#define NO_AXIS (-1)
#define LOGARITHMIC_FROM 50 // the ratio of the largest value to the smallest

typedef struct Plot {
    const char *figure; // a sweep's column
    const char *title, *unit;
    double scale;
} Plot;

static const Plot plots[] = {
    {"mean_um", "Mean dry film", "µm", 1},
    {"share_within", "Area in specification", "%", 100},
    {"std_um", "Spread of the readings", "µm", 1},
    {"job_efficiency", "Transfer efficiency", "%", 100},
    {"part_efficiency", "Paint on the part", "%", 100},
    {"job_wasted_g", "Paint wasted", "g", 1},
    {"width_cm", "Pattern width", "cm", 1},
};

typedef struct Place {
    double x;
    int value; // its index on the axis
} Place;

// The charts against one key. A second key gives them their lines.
typedef struct Curves {
    const SweepResults *results;
    const SweepRow *reference;
    int axis, family;
    int line_count;
    int line_values[MOST_LINES];
    Place points[MAX_SWEEP_RUNS]; // from left to right
    double x[MAX_SWEEP_RUNS], y[MOST_LINES][MAX_SWEEP_RUNS];
    const char *names[MAX_SWEEP_RUNS];
} Curves;

// Where a word of the values first differs, as the last number does in "0 0 0.1" and "0 0 0.2".
static size_t changing_word(const SweepAxis *axis) {
    const char *first = sweep_axis_value(axis, 0);
    size_t same = strlen(first);
    for (int i = 1; i < axis->count; i++) {
        while (strncmp(first, sweep_axis_value(axis, i), same) != 0) {
            same--;
        }
    }
    while (same > 0 && !strchr(" ,", first[same - 1])) {
        same--;
    }
    return same;
}

static bool place_by_number(const SweepAxis *axis, Place *points) {
    const size_t start = changing_word(axis);
    const char *first = sweep_axis_value(axis, 0) + start;
    for (int i = 0; i < axis->count; i++) {
        const char *word = sweep_axis_value(axis, i) + start;
        char *rest = NULL;
        points[i] = (Place){strtod(word, &rest), i};
        if (rest == word || !isfinite(points[i].x) ||
            strcmp(rest, first + strcspn(first, " ,")) != 0) {
            return false;
        }
    }
    return true;
}

static int by_place(const void *a, const void *b) {
    const double left = ((const Place *)a)->x, right = ((const Place *)b)->x;
    return (left > right) - (left < right);
}

static ChartAxis lay_out(Curves *curves) {
    const SweepAxis *axis = &curves->results->plan->axes[curves->axis];
    const bool has_numbers = place_by_number(axis, curves->points);
    for (int i = 0; !has_numbers && i < axis->count; i++) {
        curves->points[i] = (Place){i, i};
        curves->names[i] = input_name_to_show(sweep_axis_value(axis, i));
    }
    qsort(curves->points, (size_t)axis->count, sizeof *curves->points, by_place);
    for (int i = 0; i < axis->count; i++) {
        curves->x[i] = curves->points[i].x;
    }
    const double *x = curves->x;
    const bool widens = axis->count > 2 && x[2] - x[1] > 1.5 * (x[1] - x[0]);
    return (ChartAxis){.label = axis->key,
                       .logarithmic =
                           widens && x[0] > 0 && x[axis->count - 1] >= LOGARITHMIC_FROM * x[0],
                       .names = has_numbers ? NULL : curves->names,
                       .name_count = axis->count};
}

static void choose_lines(Curves *curves) {
    const SweepPlan *plan = curves->results->plan;
    curves->family = NO_AXIS;
    curves->line_count = 1;
    for (int i = 1; i < plan->axis_count && curves->family == NO_AXIS; i++) {
        const int other = (curves->axis + i) % plan->axis_count;
        const int count = plan->axes[other].count;
        if (count > 1) {
            curves->family = other;
            curves->line_count = count < MOST_LINES ? count : MOST_LINES;
            for (int line = 0; line < curves->line_count; line++) {
                curves->line_values[line] = line * (count - 1) / (curves->line_count - 1);
            }
        }
    }
}

static int run_with(const SweepPlan *plan, int run, int axis, int value) {
    return run + (value - sweep_value_index(plan, run, axis)) * sweep_stride(plan, axis);
}

// False if the line has no points, as in another slice.
static bool trace(Curves *curves, const Plot *plot, int line) {
    const SweepResults *results = curves->results;
    const SweepPlan *plan = results->plan;
    int run = curves->reference->run;
    if (curves->family != NO_AXIS) {
        run = run_with(plan, run, curves->family, curves->line_values[line]);
    }
    bool has_points = false;
    for (int i = 0; i < plan->axes[curves->axis].count; i++) {
        const int row =
            run_with(plan, run, curves->axis, curves->points[i].value) - results->rows[0].run;
        curves->y[line][i] = row >= 0 && row < results->count
                                 ? plot->scale * sweep_figure(&results->rows[row], plot->figure)
                                 : (double)NAN;
        has_points = has_points || isfinite(curves->y[line][i]);
    }
    return has_points;
}

// Only if every run has the same one.
static ChartBand specification(const SweepResults *results) {
    const FilmSpec *spec = &results->rows[0].spec;
    for (int i = 0; i < results->count; i++) {
        const FilmSpec *other = &results->rows[i].spec;
        if (other->target_um == 0 || other->target_um != spec->target_um ||
            other->tolerance_percent != spec->tolerance_percent) {
            return (ChartBand){0};
        }
    }
    const double allowed = spec->target_um * spec->tolerance_percent / 100;
    return (ChartBand){"specification", spec->target_um - allowed, spec->target_um + allowed};
}

static void write_plot(Curves *curves, const Plot *plot, ChartAxis x, FILE *page) {
    const SweepAxis *axes = curves->results->plan->axes;
    Series series[MOST_LINES];
    Chart chart = {plot->title, x, {.label = plot->unit, .from_zero = true}, series, 0};
    for (int line = 0; line < curves->line_count; line++) {
        if (trace(curves, plot, line)) {
            const char *name = curves->family == NO_AXIS
                                   ? NULL
                                   : input_name_to_show(sweep_axis_value(
                                         &axes[curves->family], curves->line_values[line]));
            series[chart.series_count++] = (Series){
                name, curves->x, curves->y[line], axes[curves->axis].count, SERIES_DOTS, NULL};
        }
    }
    if (strcmp(plot->figure, "mean_um") == 0) {
        chart.y.band = specification(curves->results);
    }
    if (chart.series_count > 0) {
        chart_write(page, &chart);
    }
}

static void write_caption(const Curves *curves, FILE *page) {
    const SweepPlan *plan = curves->results->plan;
    char caption[1024] = "";
    if (curves->family != NO_AXIS) {
        const SweepAxis *family = &plan->axes[curves->family];
        text_append(caption, sizeof caption, "Each line is a value of %s", family->key);
        if (curves->line_count < family->count) {
            text_append(caption, sizeof caption, " (%d of its %d)", curves->line_count,
                        family->count);
        }
        text_append(caption, sizeof caption, ". ");
    }
    for (int axis = 0; axis < plan->axis_count; axis++) {
        if (axis != curves->axis && axis != curves->family) {
            text_append(caption, sizeof caption, "%s is %s. ", plan->axes[axis].key,
                        input_name_to_show(sweep_value(plan, curves->reference->run, axis)));
        }
    }
    if (*caption) {
        html_element(page, "p", "note", "%s", caption);
    }
}

bool sweep_write_curves(const SweepResults *results, const SweepRow *reference, FILE *page,
                        AsError *error) {
    Curves *curves = calloc(1, sizeof *curves);
    if (!curves) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    curves->results = results;
    curves->reference = reference;
    for (int axis = 0; axis < results->plan->axis_count; axis++) {
        if (results->plan->axes[axis].count == 1) {
            continue;
        }
        curves->axis = axis;
        const ChartAxis x = lay_out(curves);
        choose_lines(curves);
        html_element(page, "h2", NULL, "Against %s", x.label);
        write_caption(curves, page);
        html_begin_box(page, "columns");
        for (int i = 0; i < COUNT_OF(plots); i++) {
            write_plot(curves, &plots[i], x, page);
        }
        html_end_box(page);
    }
    free(curves);
    return true;
}
