#include "app/report/report_sections.h"

#include "app/report/report_film.h"
#include "app/report/report_pictures.h"
#include "app/report/thickness_picture.h"
#include "sim/base/error.h"
#include "sim/base/ticks.h"
#include "sim/base/vector.h"
#include "sim/formats/color_text.h"
#include "sim/io/text.h"
#include "sim/measure/part_section.h"

#include <stdlib.h>

// In the sketch's pixels.
enum {
    WIDTH = 440,
    HEIGHT = 230,
    MARGIN = 34,
    PEN = 4,
    SHORTEST_LINE = 2,
    LABEL_WIDTH = 28,
    LABEL_HEIGHT = 14,
    MOST_MARKS = 8
};

static const AsColor unmeasured = {0xc4, 0xc9, 0xd4};

// A section is seen from the tip of its axis.
typedef struct Viewpoint {
    AsVector right, up;
    const char *words;
} Viewpoint;

static const Viewpoint viewpoints[] = {{{0, 0, -1}, {0, 1, 0}, "z left, y up"},
                                       {{1, 0, 0}, {0, 0, -1}, "x right, z down"},
                                       {{1, 0, 0}, {0, 1, 0}, "x right, y up"}};

typedef struct Sketch {
    FILE *page;
    const Viewpoint *view;
    AsVector middle;
    double pixels_per_metre;
} Sketch;

static PartSection first_loop(const PartSection *section) {
    PartSection loop = *section;
    while (loop.pieces[loop.count - 1].loop > 0) {
        loop.count--;
    }
    return loop;
}

static Sketch fit_sketch(FILE *page, const PartSection *section) {
    AsVector low = section->pieces[0].to, high = low;
    for (size_t i = 0; i < section->count; i++) {
        low = as_vector_min(low, section->pieces[i].from);
        high = as_vector_max(high, section->pieces[i].from);
    }
    const Viewpoint *view = &viewpoints[section->axis];
    const AsVector size = as_vector_sub(high, low);
    return (Sketch){page, view, as_vector_mix(low, 0.5, high, 0.5),
                    fmin((WIDTH - 2 * MARGIN) / fabs(as_vector_dot(size, view->right)),
                         (HEIGHT - 2 * MARGIN) / fabs(as_vector_dot(size, view->up)))};
}

// Where a point is drawn, so many pixels out from the surface.
static AsVector pixel_of(const Sketch *sketch, AsVector point, AsVector normal, double out) {
    const AsVector axis = as_vector_cross(sketch->view->right, sketch->view->up);
    const AsVector outwards =
        as_vector_unit(as_vector_mix(normal, 1, axis, -as_vector_dot(normal, axis)), normal);
    const AsVector at = as_vector_mix(as_vector_sub(point, sketch->middle),
                                      sketch->pixels_per_metre, outwards, out);
    return (AsVector){WIDTH / 2.0 + as_vector_dot(at, sketch->view->right),
                      HEIGHT / 2.0 - as_vector_dot(at, sketch->view->up), 0};
}

static void write_point(const Sketch *sketch, AsVector point, AsVector normal, double out) {
    const AsVector pixel = pixel_of(sketch, point, normal, out);
    (void)fprintf(sketch->page, "%.1f %.1f ", pixel.x, pixel.y);
}

// The pen runs outside the surface, so that both sides of a sheet show.
static void write_lines(const Sketch *sketch, const PartSection *section, double top_um) {
    const SectionPiece *start = section->pieces, *end = start + section->count;
    for (const SectionPiece *piece = start; piece < end; piece++) {
        if (piece + 1 < end && piece[1].loop == piece->loop &&
            (piece[1].place - start->place) * sketch->pixels_per_metre < SHORTEST_LINE) {
            continue;
        }
        const AsColor color =
            isnan(piece->film_um) ? unmeasured : as_heat_color(piece->film_um / top_um);
        (void)fprintf(sketch->page, "<path stroke=\"%s\" d=\"M", color_to_text(color).text);
        write_point(sketch, start->from, start->normal, PEN / 2.0);
        write_point(sketch, piece->to, piece->normal, PEN / 2.0);
        (void)fputs("\"/>\n", sketch->page);
        start = piece + 1;
    }
}

// Where the numbers on an outline stand.
typedef struct Labels {
    AsVector pixels[MOST_MARKS + 2];
    int count;
} Labels;

static bool find_room(Labels *labels, AsVector pixel) {
    for (int i = 0; i < labels->count; i++) {
        const AsVector apart = as_vector_sub(pixel, labels->pixels[i]);
        if (fabs(apart.x) < LABEL_WIDTH && fabs(apart.y) < LABEL_HEIGHT) {
            return false;
        }
    }
    if (labels->count == COUNT_OF(labels->pixels)) {
        return false;
    }
    labels->pixels[labels->count++] = pixel;
    return true;
}

// Ties the outline to the chart's axis.
static void write_marks(const Sketch *sketch, const PartSection *loop) {
    const SectionPiece *end = loop->pieces + loop->count;
    const double step = tick_step(end[-1].place - loop->pieces[0].place, MOST_MARKS);
    Labels labels = {0};
    for (const SectionPiece *piece = loop->pieces; piece + 1 < end; piece++) {
        const double mark = step * ceil(piece->place / step);
        const double share = (mark - piece->place) / (piece[1].place - piece->place);
        const AsVector point = as_vector_mix(piece->from, 1 - share, piece->to, share);
        if (share < 1 && find_room(&labels, pixel_of(sketch, point, piece->normal, 5 * PEN))) {
            (void)fputs("<path class=\"axes\" d=\"M", sketch->page);
            write_point(sketch, point, piece->normal, PEN);
            write_point(sketch, point, piece->normal, 2 * PEN);
            (void)fputs("\"/><text text-anchor=\"middle\" dy=\"4\" transform=\"translate(",
                        sketch->page);
            write_point(sketch, point, piece->normal, 5 * PEN);
            (void)fprintf(sketch->page, ")\">%g</text>\n", 100 * mark + 0.0);
        }
    }
}

static void write_outline(FILE *page, const PartSection *section, const char *plane,
                          double top_um) {
    const Sketch sketch = fit_sketch(page, section);
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "Outline at %s (%s)", plane, sketch.view->words);
    (void)fprintf(page,
                  "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Outline\">"
                  "<g stroke-width=\"%d\" stroke-linecap=\"round\">\n",
                  WIDTH, HEIGHT, PEN);
    write_lines(&sketch, section, top_um);
    (void)fputs("</g>\n", page);
    const PartSection loop = first_loop(section);
    write_marks(&sketch, &loop);
    (void)fputs("</svg>\n", page);
    report_heat_scale(page, top_um);
    (void)fputs("</figure>\n", page);
}

// A point in the middle of each run of pieces with one reading. A run that is bare, or is next to
// the gap that unmeasured pieces leave, gets its two ends instead. Returns their number, which is
// at most twice the pieces'.
static int plot_points(const PartSection *section, double *places_cm, double *films_um) {
    int count = 0;
    const SectionPiece *start = section->pieces, *end = start + section->count;
    for (const SectionPiece *piece = start; piece < end; piece++) {
        if (piece + 1 < end && piece[1].film_um == piece->film_um) {
            continue;
        }
        const double from_cm = 100 * start->place;
        const double to_cm =
            100 * (piece->place + as_vector_length(as_vector_sub(piece->to, piece->from)));
        const bool is_by_gap = (start > section->pieces && isnan(start[-1].film_um)) ||
                               (piece + 1 < end && isnan(piece[1].film_um));
        if (isnan(piece->film_um)) {
            places_cm[count] = NAN;
        } else if (piece->film_um == 0 || is_by_gap) {
            places_cm[count] = from_cm;
            films_um[count++] = piece->film_um;
            places_cm[count] = to_cm;
        } else {
            places_cm[count] = (from_cm + to_cm) / 2;
        }
        films_um[count++] = piece->film_um;
        start = piece + 1;
    }
    return count;
}

static bool write_section(FILE *page, const FilmSpec *spec, const PartSection *section,
                          double top_um, AsError *error) {
    double *places_cm = calloc(4 * section->count, sizeof *places_cm);
    if (!places_cm) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    double *films_um = places_cm + 2 * section->count;
    const PartSection loop = first_loop(section);
    const int count = plot_points(&loop, places_cm, films_um);
    char plane[48], title[80];
    (void)snprintf(plane, sizeof plane, "%c = %.4g m", "xyz"[section->axis],
                   round(1e4 * section->level) / 1e4 + 0.0);
    (void)snprintf(title, sizeof title, "Cross-section at %s", plane);
    const Series line = {NULL, places_cm, films_um, count, SERIES_LINE, NULL};
    html_begin_box(page, "columns");
    write_outline(page, section, plane, top_um);
    chart_write(page, &(Chart){.title = title,
                               .x = {.label = "along the surface, as marked on the outline, cm"},
                               .y = {.label = "dry film, µm",
                                     .from_zero = true,
                                     .band = report_specification(spec)},
                               .series = &line,
                               .series_count = 1});
    html_end_box(page);
    free(places_cm);
    return true;
}

bool report_sections(FILE *page, const FilmSpec *spec, const PartArea *area, const PartGauge *gauge,
                     const PartStats *stats, AsError *error) {
    const PartReading middle = part_section_middle(area, gauge, stats);
    const double top_um = thickness_scale_top(spec, stats->readings.sampled.max_um);
    bool ok = true;
    for (int axis = 0; ok && axis < 3; axis++) {
        if (axis != as_nearest_axis(middle.normal)) { // that plane would graze the surface
            PartSection section;
            ok = part_section_cut(area, gauge, &middle, axis, &section, error) &&
                 (section.count == 0 || write_section(page, spec, &section, top_um, error));
            free(section.pieces);
        }
    }
    html_element(
        page, "p", "note",
        "Each chart follows the numbered loop of its outline, in cm along the surface. Grey "
        "is not measured. The part's film_center moves the cuts.");
    return ok;
}
