#include "app/report/report.h"

#include "app/cli/interrupt.h"
#include "app/report/report_film.h"
#include "app/report/report_paint.h"
#include "app/report/report_parts.h"
#include "app/report/report_pictures.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/scene/live_scene.h"

#include <inttypes.h>
#include <math.h>

#define MOST_PART_TILES 3

static void write_heading(FILE *page, const Run *run) {
    const Scene *scene = run->scene;
    char subtitle[1024] = "";
    text_append(subtitle, sizeof subtitle, "%.600s · %.2f s simulated%s · seed %" PRIu64 " · %s",
                input_name_to_show(scene->config->file), (double)run->frames / AS_FRAMES_PER_SECOND,
                interrupt_signal() ? ", then interrupted" : "", scene->def.seed,
                as_sim_info(run->sim).device);
    html_begin_page(page, "Spray report", subtitle);
    if (run_why_incomplete(run)) {
        html_element(page, "p", "warnings",
                     "This run is incomplete: %s. The figures are those so far.",
                     run_why_incomplete(run));
    }
    html_illustrative(page, scene);
}

static void write_film_tiles(FILE *page, const FilmSpec *spec, const FilmStats *film) {
    char note[128];
    (void)snprintf(note, sizeof note, "%s to %s µm", figure(film->readings.film.min_um, 3).text,
                   figure(film->readings.film.max_um, 3).text);
    html_tile(page, "Mean dry film", figure(film->readings.mean_um, 3).text, "µm", note);
    if (spec->target_um > 0) {
        (void)snprintf(note, sizeof note, "%g µm ± %g %%", spec->target_um,
                       spec->tolerance_percent);
        html_tile(page, "In specification", percent(film->readings.film.within).text, "%", note);
    }
    if (isnan(film->overlap)) {
        (void)snprintf(note, sizeof note, "%s cm long", figure(100 * film->pattern.length, 3).text);
    } else {
        (void)snprintf(note, sizeof note, "of one pass: %.0f\u00a0%% overlap", 100 * film->overlap);
    }
    html_tile(page, "Pattern width", figure(100 * film->pattern.width, 3).text, "cm", note);
}

static void write_tiles(FILE *page, const Run *run) {
    const bool is_spray = run->scene->def.model == AS_MODEL_SPRAY;
    char note[128];
    html_begin_box(page, "tiles");
    if (is_spray && run->scene->def.part_count == 0) {
        write_film_tiles(page, &run->scene->film, &run->film);
    }
    for (int i = 0; i < run->scene->def.part_count && i < MOST_PART_TILES; i++) {
        const PartStats *part = &run->parts[i];
        const Readings *side = part_leading_readings(part);
        (void)snprintf(note, sizeof note, "mean dry film%s; caught %s\u00a0%%",
                       part->has_sides ? " of its thicker side" : "",
                       percent(part->transfer_efficiency).text);
        html_tile(page, run->scene->part_names[i], figure(side->mean_um, 3).text, "µm", note);
    }
    const Job *job = &run->film.job;
    const bool of_parts = paper_is_backdrop(run->scene);
    const char *with_paper = run->scene->def.part_count > 0 ? "; includes the paper" : "";
    (void)snprintf(note, sizeof note, "± %s from sampling%s",
                   figure(100 * job->efficiency_error, 1).text,
                   of_parts ? "; on the parts" : with_paper);
    html_tile(page, "Transfer efficiency", figure(100 * job->efficiency, 3).text, "%", note);
    if (is_spray) {
        (void)snprintf(note, sizeof note, "%s g is solvent", figure(run->film.solvent_g, 3).text);
        html_tile(page, "Paint used", figure(run->film.used_g, 3).text, "g", note);
        (void)snprintf(note, sizeof note, "and %s g outside the rectangle",
                       figure(run->film.outside_g, 3).text);
        html_tile(page, "Paint wasted", figure(job->wasted_g, 3).text, "g",
                  run->film.outside_g > 0 ? note
                  : of_parts              ? "missed the parts"
                                          : "did not land");
    }
    html_end_box(page);
}

static bool write_paper(FILE *page, Run *run, AsError *error) {
    const bool is_spray = run->scene->def.model == AS_MODEL_SPRAY;
    html_element(page, "h2", NULL, "Paper");
    html_begin_box(page, "columns");
    const bool ok =
        report_painting(page, run, error) && (!is_spray || report_thickness_map(page, run, error));
    html_end_box(page);
    return ok && (!is_spray || report_film(page, run, error));
}

static bool write_config(FILE *page, const Run *run, AsError *error) {
    html_element(page, "h2", NULL, "Config");
    html_element(page, "p", NULL,
                 "To repeat the run, save this as scene.ini where the config was, and use");
    html_element(page, "pre", "command", "aerosol_sim --config scene.ini --frames %" PRIu64,
                 run->frames);
    if (run->live) {
        html_element(
            page, "p", "note",
            "This is the scene as the window closed. Strokes by hand and earlier edits are "
            "not in it; the window's take has them.");
    }
    return html_config(page, run->live ? run->live->loaded : run->scene, error);
}

bool write_report(Run *run, FILE *page, AsError *error) {
    write_heading(page, run);
    write_tiles(page, run);
    html_warnings(page, &run->warnings);
    const AsSimDef *def = &run->scene->def;
    if ((def->part_count > 0 && !report_parts(page, run, error)) ||
        (def->paper.enabled && !write_paper(page, run, error))) {
        return false;
    }
    if (run->film.used_g > 0) {
        report_balance(page, run);
        report_sizes(page, run);
    }
    report_cans(page, run);
    const bool ok = write_config(page, run, error);
    html_end_page(page);
    return ok;
}
