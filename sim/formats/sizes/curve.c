#include "sim/formats/sizes/curve.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_UM 0.1
#define LARGEST_UM 2000.0

// Shares of the whole.
#define ROUNDING 0.02
#define MOST_BEYOND_AN_END 0.25

// Until it is finished, volume_below may be a number, and in any unit.
typedef struct Curve {
    AsSizeRow *rows;
    size_t count;
} Curve;

static void add_point(Curve *curve, double diameter_um, double below) {
    curve->rows[curve->count++] = (AsSizeRow){diameter_um, below};
}

static double total_of(const Curve *curve) {
    return curve->rows[curve->count - 1].volume_below;
}

// The ratio of the sizes of entries i and i + 1.
static double step_after(const SizeTable *table, size_t i) {
    return table->entries[i + 1].upper_um / table->entries[i].upper_um;
}

// The step to the nearer neighbour, since a table may leave its empty bins out.
static double nearest_step(const SizeTable *table, size_t i) {
    const double step = fmin(i > 0 ? step_after(table, i - 1) : INFINITY,
                             i + 1 < table->count ? step_after(table, i) : INFINITY);
    return isfinite(step) ? step : 1;
}

static SizeEntry with_edges(const SizeTable *table, size_t i) {
    SizeEntry bin = table->entries[i];
    const double step = nearest_step(table, i);
    if (table->mark == MARK_MIDDLE) {
        bin.lower_um /= sqrt(step);
        bin.upper_um *= sqrt(step);
    } else if (table->mark == MARK_LOWER) {
        bin.upper_um = i + 1 < table->count ? table->entries[i + 1].lower_um : bin.upper_um * step;
    } else if (table->mark == MARK_UPPER) {
        bin.lower_um = i > 0 ? table->entries[i - 1].upper_um : bin.lower_um / step;
    }
    if (table->is_density && bin.lower_um > 0) {
        bin.share *= log(bin.upper_um / bin.lower_um);
    }
    return bin;
}

double size_curve_bins_from_median(const SizeTable *table, double size_um) {
    double left = 0;
    for (size_t i = 0; i < table->count; i++) {
        left += with_edges(table, i).share / 2;
    }
    for (size_t i = 0; i < table->count; i++) {
        const SizeEntry bin = with_edges(table, i);
        if (bin.share > 0 && bin.share >= left) {
            return log(size_um / bin.lower_um) / log(bin.upper_um / bin.lower_um) -
                   left / bin.share;
        }
        left -= bin.share;
    }
    return INFINITY;
}

bool size_table_looks_cumulative(const SizeTable *table, double whole) {
    const SizeEntry *first = table->entries, *last = first + table->count - 1;
    const double way = last->share - first->share;
    for (const SizeEntry *entry = first; entry < last; entry++) {
        if ((entry[1].share - entry->share) * way < 0) {
            return false;
        }
    }
    return fabs(fmax(first->share, last->share) / whole - 1) <= ROUNDING;
}

static bool add_bins(Curve *curve, const SizeTable *table, const char *file, Warnings *warnings,
                     AsError *error) {
    double sum = 0, edge_um = 0;
    for (size_t i = 0; i < table->count; i++) {
        const SizeEntry bin = with_edges(table, i);
        if (i == 0 || bin.lower_um > edge_um) {
            add_point(curve, bin.lower_um, sum);
        }
        sum += bin.share;
        edge_um = fmax(edge_um, bin.upper_um);
        add_point(curve, edge_um, sum);
    }
    if (table->in_percent && sum > 1 + MOST_BEYOND_AN_END &&
        size_table_looks_cumulative(table, 1)) {
        return as_fail(error, AS_BAD_INPUT,
                       "the shares add up to %.4g %% and look cumulative; if they are, say so in "
                       "the heading, as in cumulative_%s",
                       100 * sum, table->by_number ? "number" : "volume");
    }
    if (table->in_percent && fabs(sum - 1) > ROUNDING) {
        warnings_add(warnings, "%s: the shares add up to %.4g %%, and are scaled to 100 %%",
                     input_name_to_show(file), 100 * sum);
    }
    return true;
}

// What a cumulative column would reach: 1, 100, or its own most if it holds counts or amounts.
static double whole_of(const SizeTable *table, double most) {
    if (table->in_percent || most <= 1 + ROUNDING) {
        return fmax(most, 1);
    }
    return table->by_number ? most : fmax(most, 100);
}

static bool add_cumulative(Curve *curve, const SizeTable *table, const char *file,
                           Warnings *warnings, AsError *error) {
    const SizeEntry first = table->entries[0], last = table->entries[table->count - 1];
    const bool is_over =
        table->form == SHARE_CUMULATIVE ? last.share < first.share : table->form == SHARE_OVER;
    const double whole = whole_of(table, fmax(first.share, last.share));
    const bool has_edges = table->mark == MARK_BOTH;
    add_point(curve, first.lower_um / (has_edges ? 1 : nearest_step(table, 0)), 0);
    for (const SizeEntry *entry = table->entries; entry < table->entries + table->count; entry++) {
        const double below = is_over ? 1 - entry->share / whole : entry->share / whole;
        if (below < total_of(curve)) {
            return as_fail(error, AS_BAD_INPUT,
                           "the header says that the shares are cumulative, so they must %s with "
                           "the size, but at %g um they do not",
                           is_over ? "fall" : "rise", entry->upper_um);
        }
        add_point(curve, is_over ? entry->lower_um : entry->upper_um, below);
    }
    const double beyond = fmax(has_edges && !is_over ? 0 : curve->rows[1].volume_below,
                               has_edges && is_over ? 0 : 1 - total_of(curve));
    add_point(curve, last.upper_um * (has_edges ? 1 : nearest_step(table, table->count - 1)), 1);
    if (beyond > MOST_BEYOND_AN_END) {
        return as_fail(error, AS_BAD_INPUT,
                       "%.4g %% of the spray lies beyond one end of the table; cumulative shares "
                       "must run from about 0 to about 100 %%",
                       100 * beyond);
    }
    if (beyond > ROUNDING) {
        warnings_add(warnings,
                     "%s: %.3g %% of the spray lies beyond one end of the table, and is put in one "
                     "more bin there",
                     input_name_to_show(file), 100 * beyond);
    }
    return true;
}

// Zero has no logarithm. A bin from a quarter of its upper edge has the same middle.
static void lift_zero_edge(Curve *curve) {
    double lifted_um = 0;
    for (size_t i = curve->count; i-- > 0;) {
        double *diameter_um = &curve->rows[i].diameter_um;
        lifted_um = *diameter_um > 0 ? *diameter_um / 4 : lifted_um;
        *diameter_um = fmax(*diameter_um, lifted_um);
    }
}

// A bin's droplets count as having the geometric mean of its edges.
static void weigh_by_volume(Curve *curve) {
    double number_before = 0;
    for (AsSizeRow *row = curve->rows + 1; row < curve->rows + curve->count; row++) {
        const double mean_um = sqrt(row[-1].diameter_um * row->diameter_um);
        const double number = row->volume_below - number_before;
        number_before = row->volume_below;
        row->volume_below = row[-1].volume_below + number * mean_um * mean_um * mean_um;
    }
}

// Instruments list their whole range, mostly empty.
static void drop_empty_ends(Curve *curve) {
    while (curve->rows[curve->count - 2].volume_below == total_of(curve)) {
        curve->count--;
    }
    size_t first = 0;
    while (curve->rows[first + 1].volume_below == 0) {
        first++;
    }
    curve->count -= first;
    memmove(curve->rows, curve->rows + first, curve->count * sizeof *curve->rows);
}

static bool finish(Curve *curve, AsError *error) {
    const double total = total_of(curve);
    if (!(total > 0 && isfinite(total))) {
        return as_fail(error, AS_BAD_INPUT, "the table holds no droplets");
    }
    double outside = 0, below_before = 0;
    for (AsSizeRow *row = curve->rows; row < curve->rows + curve->count; row++) {
        row->volume_below /= total;
        if (row->diameter_um < SMALLEST_UM || row->diameter_um > LARGEST_UM) {
            outside += row->volume_below - below_before;
        }
        below_before = row->volume_below;
        row->diameter_um = fmin(fmax(row->diameter_um, SMALLEST_UM), LARGEST_UM);
    }
    drop_empty_ends(curve);
    if (outside > ROUNDING) {
        return as_fail(error, AS_BAD_INPUT,
                       "%.3g %% of the volume is in bins beyond the limits of %g to %g um; check "
                       "the unit in the header",
                       100 * outside, SMALLEST_UM, LARGEST_UM);
    }
    return true;
}

bool size_curve_make(const SizeTable *table, const char *file, AsCanDef *can, Warnings *warnings,
                     AsError *error) {
    Curve curve = {.rows = calloc(2 * table->count + 2, sizeof *curve.rows)};
    can->size_table = curve.rows;
    if (!curve.rows) {
        return as_fail(error, AS_BAD_INPUT, "the table does not fit in memory");
    }
    if (!(table->form == SHARE_IN_BIN ? add_bins : add_cumulative)(&curve, table, file, warnings,
                                                                   error)) {
        return false;
    }
    lift_zero_edge(&curve);
    if (table->by_number) {
        weigh_by_volume(&curve);
    }
    if (!finish(&curve, error)) {
        return false;
    }
    can->size_rows = curve.count;
    return true;
}
