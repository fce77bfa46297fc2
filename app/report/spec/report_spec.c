#include "app/report/spec/report_spec.h"

#include "app/report/report_film.h"
#include "app/report/report_pictures.h"
#include "app/report/spec/path_lines.h"
#include "app/report/spec/verdict_colors.h"
#include "app/report/spec/viewpoints.h"
#include "sim/def/motion.h"
#include "sim/def/paper_basis.h"
#include "sim/formats/color_text.h"

#define WIDTH 800
#define HEIGHT 600
#define MOST_LARGE_PARTS 8 // more than these get pictures of half the size
#define MOST_LARGE_VIEWS 4 // more than these stand three in a row
#define ONE_WAY_AIM 0.5    // a mean aim this long comes from one side
#define NEARLY_ALL 0.99

// Which way the scene's axes run in a picture. One that points at the viewer or away is left out.
static void write_axes(FILE *page, const AsBasis *basis) {
    (void)fputs("<svg class=\"triad\" viewBox=\"-30 -30 60 60\" aria-hidden=\"true\">", page);
    for (int axis = 0; axis < 3; axis++) {
        const AsVector way = as_direction_in(basis, as_axis(axis));
        const double length = hypot(way.x, way.y);
        if (length > 0.1) {
            (void)fprintf(page,
                          "<path class=\"axes\" d=\"M0 0L%.1f %.1f\"/>"
                          "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">%c</text>",
                          17 * way.x, -17 * way.y, (17 + 7 / length) * way.x,
                          4 - (17 + 7 / length) * way.y, "xyz"[axis]);
        }
    }
    (void)fputs("</svg>\n", page);
}

static bool write_sketch(FILE *page, const Sketch *sketch, const char *caption, AsError *error) {
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "%s", caption);
    write_axes(page, &sketch->basis);
    const bool ok = report_image(page, sketch->picture, caption, error);
    (void)fputs("</figure>\n", page);
    return ok;
}

// `paths` may be NULL.
static bool write_view(FILE *page, Sketch *sketch, Viewpoint view, const Paths *paths,
                       AsError *error) {
    char caption[128] = "";
    text_append(caption, sizeof caption, "%s", paths ? "The path from" : "From");
    for (int axis = 0; axis < 3; axis++) {
        const double along = as_vector_dot(view.from, as_axis(axis));
        if (along != 0) {
            text_append(caption, sizeof caption, " %s%c", along > 0 ? "+" : "−", "xyz"[axis]);
        }
        if (along != 0 && !isinf(view.cut)) {
            text_append(caption, sizeof caption, ", cut at %c = %.6g m", "xyz"[axis],
                        round(1e4 * view.cut * along) / 1e4 + 0.0);
        }
    }
    sketch_outline(sketch);
    return (!paths || paths_draw(paths, sketch, error)) &&
           write_sketch(page, sketch, caption, error);
}

// Some parts in some views. Without paths, each is as large as fits.
typedef struct Sheet {
    uint64_t parts; // a bit each
    Viewpoints views;
    const Paths *paths; // may be NULL
    int shrink;
} Sheet;

static bool write_sheet(FILE *page, const Result *result, const Sheet *sheet, AsError *error) {
    const AsSimDef *def = &result->scene->def;
    const int count = sheet->views.count;
    Sketch sketches[MOST_VIEWPOINTS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        Framing framing = framing_from(sheet->views.views[i].from);
        for (int part = 0; part < def->part_count; part++) {
            if (sheet->parts >> part & 1) {
                framing_add_mesh(&framing, &def->parts[part]);
            }
        }
        if (sheet->paths) {
            paths_frame(sheet->paths, &framing);
        }
        ok = viewpoint_sketch(sheet->views.views[i], &framing, WIDTH / sheet->shrink,
                              HEIGHT / sheet->shrink, &sketches[i], error);
    }
    for (int part = 0; ok && part < def->part_count; part++) {
        ok =
            !(sheet->parts >> part & 1) || verdicts_draw_part(result, part, sketches, count, error);
    }
    html_begin_box(page,
                   count > MOST_LARGE_VIEWS || sheet->shrink > 1 ? "columns thirds" : "columns");
    for (int i = 0; i < count; i++) {
        ok = ok && write_view(page, &sketches[i], sheet->views.views[i], sheet->paths, error);
        sketch_destroy(&sketches[i]);
    }
    html_end_box(page);
    return ok;
}

// A view from a corner on the cans' side. Then one along their aim, in which each pass lies over
// its own paint, or the opposite corner if they spray from all round.
static Viewpoints views_of_paths(const Paths *paths) {
    const AsVector aim = paths_mean_aim(paths);
    const double leaning = 0.2; // less than this keeps the usual side: right, above and in front
    const int x = aim.x > leaning ? -1 : 1, y = aim.y > leaning ? -1 : 1,
              z = aim.z > leaning ? -1 : 1;
    const int axis = as_nearest_axis(aim);
    const Viewpoint second = as_vector_length(aim) > ONE_WAY_AIM
                                 ? viewpoint_at(x * (axis == 0), y * (axis == 1), z * (axis == 2))
                                 : viewpoint_at(-x, -y, -z);
    return (Viewpoints){{viewpoint_at(x, y, z), second}, .count = 2};
}

// A sheet for each motion that a part to be coated has, with the parts that share it.
static bool write_paths(FILE *page, const Result *result, AsError *error) {
    const AsScene *scene = result->scene;
    const AsSimDef *def = &scene->def;
    if (!paths_exist(&(Paths){result, NULL})) {
        return true;
    }
    uint64_t shown = 0;
    bool ok = true;
    for (int part = 0; ok && part < def->part_count; part++) {
        if (scene_is_mask(scene, part) || shown >> part & 1) {
            continue;
        }
        const Paths paths = {result, &def->parts[part]};
        Sheet sheet = {0, views_of_paths(&paths), &paths, 1};
        for (int other = 0; other < def->part_count; other++) {
            sheet.parts |= (uint64_t)as_same_motion(paths.rider, &def->parts[other]) << other;
        }
        shown |= sheet.parts;
        if (as_part_moves(paths.rider)) {
            html_element(page, "p", "note",
                         "Part %s moves. It is shown at rest, with the path as the part sees it.",
                         scene->parts[part].name);
        }
        ok = write_sheet(page, result, &sheet, error);
    }
    paths_write_key(page);
    return ok;
}

// The shares of the whole surface, and with three `readings` those of its front and back too.
static void write_legend(FILE *page, const FilmSpec *spec, const Readings *const *readings,
                         int count, double unmeasured_m2) {
    static const char *const headings[] = {
        "Share of the measured area", "As coloured",          "Without noise",
        "Front, as coloured",         "Front, without noise", "Back, as coloured",
        "Back, without noise"};
    const ChartBand band = report_specification(spec);
    char names[COUNT_OF(verdict_colors)][80] = {""};
    text_append(names[VERDICT_UNDER], sizeof *names, "Under %.4g µm", band.low);
    text_append(names[VERDICT_WITHIN], sizeof *names, "Within %.4g to %.4g µm", band.low,
                band.high);
    text_append(names[VERDICT_OVER], sizeof *names, "Over %.4g µm", band.high);
    HtmlTable table = html_begin_table(page, headings, 1 + 2 * count);
    for (Verdict verdict = VERDICT_UNDER; verdict <= VERDICT_OVER; verdict++) {
        const ColorText swatch = color_to_text(verdict_colors[verdict]);
        table.swatch = swatch.text;
        html_cell(&table, "%s", names[verdict]);
        for (int i = 0; i < 2 * count; i++) {
            const FilmRange *range = i % 2 ? &readings[i / 2]->film : &readings[i / 2]->sampled;
            const double shares[] = {NAN, range->under, range->within, range->over};
            html_cell(&table, "%s %%", percent(shares[verdict]).text);
        }
    }
    if (unmeasured_m2 > 1e-6 * readings[0]->area_m2) {
        const ColorText swatch = color_to_text(verdict_colors[VERDICT_NONE]);
        table.swatch = swatch.text;
        html_cell(&table, "Not measured: %s m²", figure(unmeasured_m2, 3).text);
        for (int i = 0; i < 2 * count; i++) {
            html_cell(&table, "–");
        }
    }
    html_end_table(&table);
}

static bool write_part(FILE *page, const Result *result, int part, AsError *error) {
    const AsScene *scene = result->scene;
    const PartStats *stats = &result->parts[part];
    const Readings *readings[] = {&stats->readings, &stats->front, &stats->back};
    html_element(page, "h3", NULL, "Part %s", scene->parts[part].name);
    write_legend(page, &scene->film, readings, stats->has_sides ? 3 : 1,
                 stats->info.area_m2 - stats->readings.area_m2);
    Sheet sheet = {(uint64_t)1 << part, .shrink = scene->def.part_count > MOST_LARGE_PARTS ? 2 : 1};
    const PartArea area = part_area_of(scene, result->sim, part);
    if (!viewpoints_choose(&area, &scene->def.parts[part], stats->readings.area_m2, &sheet.views,
                           error) ||
        !write_sheet(page, result, &sheet, error)) {
        return false;
    }
    if (stats->info.closed && !isinf(sheet.views.views[sheet.views.count - 1].cut)) {
        html_element(page, "p", "note", "Dark grey is the part's material, where it is cut.");
    }
    if (sheet.views.seen < NEARLY_ALL) {
        html_element(page, "p", "note",
                     "These views show about %.0f %% of the measured surface. --readings lists all "
                     "of it.",
                     floor(100 * sheet.views.seen));
    }
    return true;
}

// Face-on: the measured rectangle, and the same with the paths.
static bool write_paper(FILE *page, const Result *result, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    const Readings *readings = &result->film.readings;
    html_element(page, "h3", NULL, "The paper");
    write_legend(page, &result->scene->film, &readings, 1,
                 pow(info.texel_size, 2) * info.paper_columns * info.paper_rows -
                     readings->area_m2);
    const Paths paths = {result, NULL};
    const bool has_paths = paths_exist(&paths);
    Sketch sketches[2] = {0};
    Framing framing = framing_along(as_paper_basis(&result->scene->def.paper));
    verdicts_frame_paper(result, &framing);
    bool ok = sketch_create(&sketches[0], &framing, WIDTH, HEIGHT, error);
    paths_frame(&paths, &framing);
    html_begin_box(page, "columns");
    ok = ok && sketch_create(&sketches[1], &framing, WIDTH, HEIGHT, error) &&
         verdicts_draw_paper(result, sketches, 2, error) &&
         write_sketch(page, &sketches[0], "The measured rectangle", error) &&
         (!has_paths || (paths_draw(&paths, &sketches[1], error) &&
                         write_sketch(page, &sketches[1], "The path over the paper", error)));
    html_end_box(page);
    if (has_paths) {
        paths_write_key(page);
    }
    sketch_destroy(&sketches[0]);
    sketch_destroy(&sketches[1]);
    return ok;
}

bool report_spec(FILE *page, const Result *result, AsError *error) {
    const AsScene *scene = result->scene;
    if (scene->film.target_um == 0 || result->job.area_m2 == 0) {
        return true;
    }
    html_element(page, "h2", NULL, "Where the film meets the specification");
    bool ok = !scene_coats_parts(scene) || write_paths(page, result, error);
    for (int part = 0; ok && part < scene->def.part_count; part++) {
        ok = result->parts[part].readings.count == 0 || write_part(page, result, part, error);
    }
    ok = ok && (!result_measures_paper(result) || write_paper(page, result, error));
    html_element(page, "p", "note",
                 "Each colour is that of one gauge reading. Sampling noise carries readings near a "
                 "limit across it, and a higher rate lessens that. The shares without noise are "
                 "the estimate for the real film, which the rest of this page gives.");
    return ok;
}
