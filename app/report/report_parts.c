#include "app/report/report_parts.h"

#include "app/report/report_film.h"
#include "app/report/report_pictures.h"
#include "app/report/report_sections.h"
#include "app/report/thickness_picture.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <math.h>

#define VIEW_WIDTH 880
#define VIEW_HEIGHT 660
#define VIEW_FOV_DEG 25

typedef struct Histograms {
    Histogram front, back; // without sides, all is in the front
    bool has_sides;
} Histograms;

// From where the scene's camera looks, or from the other side, as near as shows all the parts.
static AsCamera close_up(const Result *result, bool from_other_side) {
    AsVector low = result->parts[0].info.low, high = result->parts[0].info.high;
    for (int i = 1; i < result->scene->def.part_count; i++) {
        low = as_vector_min(low, result->parts[i].info.low);
        high = as_vector_max(high, result->parts[i].info.high);
    }
    const AsCamera given = as_camera_placed(&result->scene->def, result->scene->camera,
                                            (double)VIEW_WIDTH / VIEW_HEIGHT);
    const AsVector back =
        as_vector_unit(as_vector_sub(given.position, given.target), (AsVector){0, 0, 1});
    const AsVector middle = as_vector_mix(low, 0.5, high, 0.5);
    const double distance =
        0.5 * as_vector_length(as_vector_sub(high, low)) / sin(VIEW_FOV_DEG * M_PI / 360);
    return (AsCamera){as_vector_mix(middle, 1, back, from_other_side ? -distance : distance),
                      middle, VIEW_FOV_DEG};
}

static bool write_view(FILE *page, AsRenderer *renderer, const AsViewStyle *style,
                       const AsCamera *camera, const char *title, AsError *error) {
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "%s", title);
    const bool ok = as_renderer_set_style(renderer, style, error) &&
                    as_renderer_draw(renderer, camera, error) &&
                    report_image(page, as_renderer_picture(renderer), title, error);
    if (style->heat_map) {
        report_heat_scale(page, style->heat_max_um);
    }
    (void)fputs("</figure>\n", page);
    return ok;
}

static bool write_views(FILE *page, const Result *result, AsError *error) {
    double highest_um = 0;
    for (int i = 0; i < result->scene->def.part_count; i++) {
        highest_um = fmax(highest_um, result->parts[i].readings.sampled.max_um);
    }
    const AsViewStyle paint = {.hides_cans = true, .parts_at_rest = true};
    const AsViewStyle heat = {.heat_map = true,
                              .heat_max_um = thickness_scale_top(&result->scene->film, highest_um),
                              .hides_cans = true,
                              .parts_at_rest = true};
    static const char *const titles[2][2] = {
        {"The painted parts", "Thickness on the parts"},
        {"From the other side", "Thickness on the other side"}};
    AsRenderer *renderer = as_renderer_create(result->sim, VIEW_WIDTH, VIEW_HEIGHT, error);
    bool ok = renderer != NULL;
    for (int side = 0; ok && side < 2; side++) {
        const AsCamera camera = close_up(result, side == 1);
        html_begin_box(page, "columns");
        ok = write_view(page, renderer, &paint, &camera, titles[side][0], error) &&
             write_view(page, renderer, &heat, &camera, titles[side][1], error);
        html_end_box(page);
    }
    as_renderer_destroy(renderer);
    return ok;
}

static void count_reading(void *context, const PartReading *reading) {
    Histograms *histograms = context;
    histogram_add(histograms->has_sides && reading->back ? &histograms->back : &histograms->front,
                  reading->film_um, reading->area_mm2);
}

static void write_side(FILE *page, const FilmSpec *spec, const char *side, const Readings *readings,
                       const Histogram *histogram) {
    if (!(readings->sampled.max_um > 0)) {
        html_element(page, "p", NULL, "No paint has landed on the %s.", side);
        return;
    }
    html_begin_box(page, "columns");
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "Readings on the %s", side);
    HtmlTable table = html_begin_table(page, NULL, 2);
    report_reading_rows(&table, spec, readings);
    html_end_table(&table);
    (void)fputs("</figure>\n", page);
    report_histogram(page, spec, histogram);
    html_end_box(page);
}

static void write_region(FILE *page, const PartRegion *region, const PartArea *area,
                         const PartStats *stats) {
    char limits[300] = "";
    if (!isinf(region->size.x)) {
        text_append(limits, sizeof limits, " lies between %.4g %.4g %.4g and %.4g %.4g %.4g m",
                    area->low.x, area->low.y, area->low.z, area->high.x, area->high.y,
                    area->high.z);
    }
    if (!isnan(region->facing.x)) {
        text_append(limits, sizeof limits, "%s faces within %g° of the direction %g %g %g",
                    *limits ? " and" : "", region->facing_deg, region->facing.x, region->facing.y,
                    region->facing.z);
    }
    if (*limits) {
        html_element(page, "p", NULL, "The film is measured on %s m²: the surface that%s.",
                     figure(stats->readings.area_m2, 3).text, limits);
    }
}

static void write_pattern(FILE *page, const PartPattern *pattern) {
    if (isnan(pattern->overlap)) {
        html_element(
            page, "p", NULL,
            "The middle 90 %% of the paint is %s cm wide and %s cm long, in straight lines.",
            figure(100 * pattern->width, 3).text, figure(100 * pattern->length, 3).text);
    } else {
        html_element(page, "p", NULL,
                     "One pass is %s cm wide at the part's distance, so the overlap is %.0f %%.",
                     figure(100 * pattern->width, 3).text, 100 * pattern->overlap);
    }
}

static bool write_part(FILE *page, const Result *result, int part, AsError *error) {
    const FilmSpec *spec = &result->scene->film;
    const PartStats *stats = &result->parts[part];
    const Readings *first = stats->has_sides ? &stats->front : &stats->readings;
    Histograms histograms = {histogram_start(spec, first), histogram_start(spec, &stats->back),
                             stats->has_sides};
    const PartArea area = part_area_of(result->scene, result->sim, part);
    PartGauge *gauge = part_gauge_create(&area, spec, error);
    if (!gauge) {
        return false;
    }
    part_gauge_visit(gauge, count_reading, &histograms);
    const bool closed = stats->info.closed;
    html_element(page, "h2", NULL, "Part %s", result->scene->parts[part].name);
    html_element(page, "p", NULL,
                 "It is %s, with %" PRIu64 " triangles, and has caught %s %% of the solids, on %s "
                 "m²%s. The gauge is %s mm, and the film's "
                 "cells are %s mm.",
                 closed ? "solid" : "open", stats->info.triangles,
                 percent(stats->transfer_efficiency).text, figure(stats->info.area_m2, 3).text,
                 closed ? "" : " of front and back", figure(stats->gauge_mm, 2).text,
                 figure(1000 * stats->info.cell_size, 2).text);
    write_region(page, &result->scene->parts[part].region, &area, stats);
    write_side(page, spec, stats->has_sides ? "front" : "surface", first, &histograms.front);
    if (stats->has_sides) {
        write_side(page, spec, "back", &stats->back, &histograms.back);
    }
    bool ok = true;
    if (stats->readings.sampled.max_um > 0) {
        write_pattern(page, &stats->pattern);
        ok = report_sections(page, spec, &area, gauge, stats, error);
    }
    part_gauge_destroy(gauge);
    return ok;
}

bool report_parts(FILE *page, const Result *result, AsError *error) {
    html_element(page, "h2", NULL, "Parts");
    bool ok = write_views(page, result, error);
    for (int i = 0; ok && i < result->scene->def.part_count; i++) {
        ok = scene_is_mask(result->scene, i) || write_part(page, result, i, error);
    }
    return ok;
}
