#include "app/report/report_paint.h"

#include "app/report/chart.h"
#include "app/report/html.h"
#include "sim/formats/color_text.h"
#include "sim/io/text.h"
#include "sim/measure/paint_balance.h"

#include <inttypes.h>
#include <math.h>

#define BINS_PER_CLASS 2

typedef struct Share {
    const char *name, *color;
    double grams;
} Share;

void report_balance(FILE *page, const Result *result) {
    const PaintBalance balance = paint_balance(result->scene, result->sim);
    double backdrop_g = 0;
    for (int i = 0; has_backdrop(result->scene) && i < result->scene->def.can_count; i++) {
        const AsTotals can = as_sim_can_totals(result->sim, i);
        backdrop_g +=
            can.solids_g * (double)can.particles.on_paper / fmax((double)can.particles.emitted, 1);
    }
    char masked[64] = "";
    text_append(masked, sizeof masked, "Solids on %s", maskers_of(result->scene));
    const Share shares[] = {
        {"Solids in the film", "#0b63b0", fmax(balance.landed - backdrop_g, 0)},
        {"Solids on the backdrop", "#7a5230", backdrop_g},
        {masked, "#b8549a", balance.masked},
        {"Solids on the wall", "#d55e00", balance.missed},
        {"Solids that drifted away", "#e8a33d", balance.expired},
        {"Solids still in the air", "#3fa9e0", balance.airborne},
        {"Solvent released", "#8f99ac", balance.solvent},
        {"Propellant", "#cdd3de", balance.propellant},
    };
    const double used_g = result->film.used_g;
    html_element(page, "h2", NULL, "Paint balance");
    html_begin_box(page, "stack");
    for (const Share *share = shares; share < shares + COUNT_OF(shares); share++) {
        (void)fprintf(page, "<i style=\"width:%.3f%%;background:%s\"></i>",
                      100 * share->grams / used_g, share->color);
    }
    html_end_box(page);
    static const char *const headings[] = {"Where it went", "Grams", "Share"};
    HtmlTable table = html_begin_table(page, headings, COUNT_OF(headings));
    for (const Share *share = shares; share < shares + COUNT_OF(shares); share++) {
        if (share == shares || share->grams > 0) {
            table.swatch = share->color;
            html_cell(&table, "%s", share->name);
            html_cell(&table, "%s", figure(share->grams, 3).text);
            html_cell(&table, "%.1f %%", 100 * share->grams / used_g);
        }
    }
    html_cell(&table, "Used");
    html_cell(&table, "%s", figure(used_g, 3).text);
    html_cell(&table, "100.0 %%");
    html_end_table(&table);
}

static void write_size_charts(FILE *page, const AsSizes *sizes) {
    SizeClass classes[AS_SIZE_BINS];
    const int count = size_classes(sizes, BINS_PER_CLASS, classes);
    double diameter_um[AS_SIZE_BINS], efficiency[AS_SIZE_BINS], error[AS_SIZE_BINS];
    double emitted[AS_SIZE_BINS], landed[AS_SIZE_BINS];
    for (int i = 0; i < count; i++) {
        diameter_um[i] = sqrt(classes[i].from_um * classes[i].to_um);
        efficiency[i] = 100 * classes[i].efficiency;
        error[i] = 100 * classes[i].efficiency_error;
        emitted[i] = 100 * classes[i].emitted_share;
        landed[i] = 100 * classes[i].landed_share;
    }
    const ChartAxis by_size = {.label = "diameter at the nozzle, µm", .logarithmic = true};
    const Series curve = {NULL, diameter_um, efficiency, count, SERIES_DOTS, error};
    const Series shares[] = {{"emitted", diameter_um, emitted, count, SERIES_DOTS, NULL},
                             {"landed", diameter_um, landed, count, SERIES_DOTS, NULL}};
    html_begin_box(page, "columns");
    chart_write(page, &(Chart){"Transfer efficiency by size",
                               by_size,
                               {.label = "landed, %", .from_zero = true},
                               &curve,
                               1});
    chart_write(page, &(Chart){"Paint by size",
                               by_size,
                               {.label = "share of the emitted solids, %", .from_zero = true},
                               shares,
                               COUNT_OF(shares)});
    html_end_box(page);
}

void report_sizes(FILE *page, const Result *result) {
    const AsSizes sizes = as_sim_sizes(result->sim, AS_ALL_CANS);
    html_element(page, "h2", NULL, "Droplet sizes");
    if (has_backdrop(result->scene)) {
        html_element(page, "p", "note", "Here, paint on the backdrop counts as landed.");
    }
    write_size_charts(page, &sizes);
    static const char *const headings[] = {"Diameter at the nozzle", "Dv10", "Dv50", "Dv90"};
    HtmlTable table = html_begin_table(page, headings, COUNT_OF(headings));
    for (int landed = 0; landed < 2; landed++) {
        const Percentiles found = size_percentiles(&sizes, landed);
        html_cell(&table, landed ? "Landed" : "Emitted");
        html_cell(&table, "%s µm", figure(found.dv10_um, 3).text);
        html_cell(&table, "%s µm", figure(found.dv50_um, 3).text);
        html_cell(&table, "%s µm", figure(found.dv90_um, 3).text);
    }
    html_end_table(&table);
}

void report_cans(FILE *page, const Result *result) {
    static const char *const headings[] = {"Can", "Particles", "Efficiency", "Used", "Calibrated"};
    const AsScene *scene = result->scene;
    const bool is_spray = scene->def.model == AS_MODEL_SPRAY;
    html_element(page, "h2", NULL, "Cans");
    HtmlTable table = html_begin_table(page, headings, is_spray ? COUNT_OF(headings) : 3);
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsTotals totals = as_sim_can_totals(result->sim, i);
        const ColorText swatch = color_to_text(scene->def.cans[i].color);
        table.swatch = swatch.text;
        html_cell(&table, "%s", scene->cans[i].name);
        html_cell(&table, "%" PRIu64, totals.particles.emitted);
        html_cell(&table, "%s %%", figure(100 * job_share(scene, &totals), 3).text);
        if (is_spray) {
            html_cell(&table, "%s g", figure(paint_used_g(&totals), 3).text);
            html_cell(&table, scene->cans[i].calibrated ? "yes" : "no");
        }
    }
    html_end_table(&table);
}
