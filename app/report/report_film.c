#include "app/report/report_film.h"

#include "app/report/thickness_picture.h"
#include "sim/base/ticks.h"
#include "sim/io/text.h"

#include <math.h>

#define MOST_SECTION_POINTS 400
#define FAINT 0.01 // of the histogram's range; bare paper would dwarf every other bar

typedef struct Section {
    FilmScan scan;
    double place_cm[MOST_SECTION_POINTS], film_um[MOST_SECTION_POINTS];
    int count;
} Section;

ChartBand report_specification(const FilmSpec *spec) {
    const ReadingSums limits = readings_start(spec);
    return (ChartBand){spec->target_um > 0 ? "specification" : NULL, limits.levels.low_um,
                       limits.levels.high_um};
}

Histogram histogram_start(const FilmSpec *spec, const Readings *readings) {
    return (Histogram){.bin_um =
                           thickness_scale_top(spec, readings->sampled.max_um) / HISTOGRAM_BINS};
}

void histogram_add(Histogram *histogram, double film_um, double area) {
    const double bin = film_um / histogram->bin_um;
    histogram->all_area += area;
    if (bin < FAINT * HISTOGRAM_BINS) {
        histogram->faint_area += area;
    } else {
        histogram->area[(int)fmin(bin, HISTOGRAM_BINS - 1)] += area;
    }
}

void report_histogram(FILE *page, const FilmSpec *spec, const Histogram *histogram) {
    double edges_um[HISTOGRAM_BINS + 1] = {0}, shares[HISTOGRAM_BINS];
    for (int i = 0; i < HISTOGRAM_BINS; i++) {
        edges_um[i + 1] = (i + 1) * histogram->bin_um;
        shares[i] = 100 * histogram->area[i] / histogram->all_area;
    }
    char name[128] = "readings";
    if (histogram->faint_area > 0) {
        text_append(name, sizeof name, ", without the %s %% under %g µm",
                    percent(histogram->faint_area / histogram->all_area).text,
                    FAINT * edges_um[HISTOGRAM_BINS]);
    }
    const Series bars = {name, edges_um, shares, HISTOGRAM_BINS, SERIES_BARS, NULL};
    chart_write(page, &(Chart){.title = "Histogram of the readings, with their noise",
                               .x = {.label = "dry film, µm", .band = report_specification(spec)},
                               .y = {.label = "share of the area, %", .from_zero = true},
                               .series = &bars,
                               .series_count = 1});
}

static void write_row(HtmlTable *table, const char *name, double value, const char *unit) {
    html_cell(table, "%s", name);
    html_cell(table, "%s %s", figure(value, 3).text, unit);
}

void report_reading_rows(HtmlTable *table, const FilmSpec *spec, const Readings *readings) {
    write_row(table, "Mean", readings->mean_um, "µm");
    write_row(table, "Spread (standard deviation)", readings->film.std_um, "µm");
    html_cell(table, "Lowest and highest");
    html_cell(table, "%s to %s µm", figure(readings->film.min_um, 3).text,
              figure(readings->film.max_um, 3).text);
    html_cell(table, "Sampling noise of a reading of %s µm", figure(readings->typical_um, 3).text);
    html_cell(table, "± %s µm", figure(readings->noise_um, 2).text);
    if (spec->target_um > 0) {
        const ChartBand band = report_specification(spec);
        html_cell(table, "Area under %.4g µm", band.low);
        html_cell(table, "%s %%", percent(readings->film.under).text);
        html_cell(table, "Area in the specification");
        html_cell(table, "%s %%", percent(readings->film.within).text);
        html_cell(table, "Area over %.4g µm", band.high);
        html_cell(table, "%s %%", percent(readings->film.over).text);
    }
    write_row(table, "Dry coat weight", readings->dry_g_m2, "g/m²");
    write_row(table, "Wettest film", readings->wet_max_um, "µm");
    write_row(table, "Longest run or sag", readings->wet.most.run_mm, "mm");
    write_row(table, "Still needs to dry for", readings->wet.most.drying_s, "s");
}

static void write_table(FILE *page, const FilmSpec *spec, const FilmStats *film) {
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "Readings of %.2g mm over %.4g × %.4g cm",
                 film->gauge_mm, 100 * film->size[0], 100 * film->size[1]);
    HtmlTable table = html_begin_table(page, NULL, 2);
    report_reading_rows(&table, spec, &film->readings);
    write_row(&table, "Paint used for the area", film->used_g_m2, "g/m²");
    write_row(&table, "Pattern width (middle 90 % of the paint)", 100 * film->pattern.width, "cm");
    if (isnan(film->overlap)) {
        write_row(&table, "Pattern length", 100 * film->pattern.length, "cm");
    } else {
        write_row(&table, "Overlap of the passes", 100 * film->overlap, "%");
    }
    html_end_table(&table);
    (void)fputs("</figure>\n", page);
}

// A strip as wide as the gauge, through the middle of the paint.
static void plan_section(Section *section, const Result *result, FilmScan patches, bool is_level) {
    const AsInfo info = as_sim_info(result->sim);
    const FilmStats *film = &result->film;
    FilmArea strip = patches.area;
    if (is_level) {
        const double row = info.paper_rows / 2.0 - film->pattern.center[1] / info.texel_size;
        const double height = strip.height / patches.rows;
        strip.top = fmax(strip.top, fmin(row - height / 2, strip.top + strip.height - height));
        strip.height = height;
    } else {
        const double column = info.paper_columns / 2.0 + film->pattern.center[0] / info.texel_size;
        const double width = strip.width / patches.columns;
        strip.left = fmax(strip.left, fmin(column - width / 2, strip.left + strip.width - width));
        strip.width = width;
    }
    const int count = (int)fmin(is_level ? patches.columns : patches.rows, MOST_SECTION_POINTS);
    section->count = count;
    section->scan = (FilmScan){strip, is_level ? count : 1, is_level ? 1 : count, film_scan_keep,
                               section->film_um};
    for (int i = 0; i < count; i++) {
        const double share = (i + 0.5) / count - 0.5;
        section->place_cm[i] = 100 * (is_level ? film->center[0] + share * film->size[0]
                                               : film->center[1] - share * film->size[1]);
    }
}

static void write_section(FILE *page, const FilmSpec *spec, const Section *section,
                          const char *title, const char *label) {
    const SeriesStyle style = section->count > 20 ? SERIES_LINE : SERIES_DOTS;
    const Series line = {NULL, section->place_cm, section->film_um, section->count, style, NULL};
    chart_write(page, &(Chart){.title = title,
                               .x = {.label = label},
                               .y = {.label = "dry film, µm",
                                     .from_zero = true,
                                     .band = report_specification(spec)},
                               .series = &line,
                               .series_count = 1});
}

static void count_readings(void *context, int row, const double *cells_um, int columns) {
    (void)row;
    for (int x = 0; x < columns; x++) {
        histogram_add(context, cells_um[x], 1);
    }
}

bool report_film(FILE *page, const Result *result, AsError *error) {
    const FilmSpec *spec = &result->scene->film;
    if (!(result->film.readings.mean_um > 0)) {
        html_element(page, "p", NULL, "No paint has landed where the film is measured.");
        return true;
    }
    const AsInfo info = as_sim_info(result->sim);
    Histogram histogram = histogram_start(spec, &result->film.readings);
    FilmScan patches = film_gauge_scan(spec, &info);
    patches.visit = count_readings;
    patches.context = &histogram;
    Section level, upright;
    plan_section(&level, result, patches, true);
    plan_section(&upright, result, patches, false);
    const FilmScan scans[] = {patches, level.scan, upright.scan};
    if (!film_scan(result->sim, scans, COUNT_OF(scans), error)) {
        return false;
    }
    if (result->film.withheld) {
        html_element(page, "p", "warnings", "Some figures are withheld: %s.",
                     result->film.withheld);
    }
    html_begin_box(page, "columns");
    write_table(page, spec, &result->film);
    report_histogram(page, spec, &histogram);
    write_section(page, spec, &level, "Cross-section from left to right",
                  "right of the paper's middle, cm");
    write_section(page, spec, &upright, "Cross-section from bottom to top",
                  "above the paper's middle, cm");
    html_end_box(page);
    html_element(page, "p", "note",
                 "The cross-sections follow the dashed lines on the map, through the middle of the "
                 "paint.");
    return true;
}
