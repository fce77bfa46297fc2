#include "app/report/report.h"

#include "app/report/report_film.h"
#include "app/report/report_paint.h"
#include "app/report/report_parts.h"
#include "app/report/report_pictures.h"
#include "app/report/spec/report_spec.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <math.h>

#define MOST_PART_TILES 3

static void write_heading(FILE *page, const Result *result) {
    const AsScene *scene = result->scene;
    char subtitle[1024] = "";
    text_append(subtitle, sizeof subtitle, "%.600s · %.2f s simulated%s · seed %" PRIu64 " · %s",
                input_name_to_show(scene->config->file),
                (double)result->frames / AS_FRAMES_PER_SECOND,
                result->was_interrupted ? ", then interrupted" : "", scene->def.seed,
                as_sim_info(result->sim).device);
    if (scene->def.model == AS_MODEL_SPRAY) {
        text_append(subtitle, sizeof subtitle, " · air: %s",
                    air_in_words(&scene->def, as_sim_info(result->sim).air_model));
    }
    html_begin_page(page, "Spray report", subtitle);
    if (result->why_incomplete) {
        html_element(page, "p", "warnings",
                     "This run is incomplete: %s. The figures are those so far.",
                     result->why_incomplete);
    }
    html_illustrative(page, scene);
}

static void write_job_tiles(FILE *page, const Result *result) {
    const FilmSpec *spec = &result->scene->film;
    const JobStats *job = &result->job;
    char note[160];
    html_begin_box(page, "tiles");
    if (result->plan) {
        const PlanCheck *check = &result->plan_check;
        (void)snprintf(
            note, sizeof note,
            "in specification, of the %s\u00a0%% that can be reached; %g\u00a0%% is asked for",
            percent(plan_check_share(check, REACHED)).text, spec->within_percent);
        html_tile(page, check->is_good ? "The plan passes" : "The plan does not pass",
                  percent(check->readings.film.within).text, "%", note);
    }
    if (spec->target_um > 0) {
        (void)snprintf(note, sizeof note, "%g µm ± %g\u00a0%%, on %s\u00a0m²%s", spec->target_um,
                       spec->tolerance_percent, figure(job->area_m2, 3).text,
                       job->leaves_out_side ? "; a sheet's bare side is left out" : "");
        html_tile(page, "In specification", percent(job->within).text, "%", note);
    }
    if (!isnan(job->cycle_s)) {
        html_tile(page, "Cycle time", figure(job->cycle_s, 3).text, "s",
                  result->why_incomplete ? "so far" : "from the first start to the last stop");
    }
    const AsTotals totals = as_sim_totals(result->sim);
    (void)snprintf(note, sizeof note, "%s\u00a0mL; %s\u00a0g is solvent",
                   figure(paint_used_ml(&totals), 3).text, figure(result->film.solvent_g, 3).text);
    html_tile(page, "Paint used", figure(result->film.used_g, 3).text, "g", note);
    html_end_box(page);
}

static void write_film_tiles(FILE *page, const FilmStats *film) {
    char note[128];
    (void)snprintf(note, sizeof note, "%s to %s µm", figure(film->readings.film.min_um, 3).text,
                   figure(film->readings.film.max_um, 3).text);
    html_tile(page, "Mean dry film", figure(film->readings.mean_um, 3).text, "µm", note);
    if (isnan(film->overlap)) {
        (void)snprintf(note, sizeof note, "%s cm long", figure(100 * film->pattern.length, 3).text);
    } else {
        (void)snprintf(note, sizeof note, "of one pass: %.0f\u00a0%% overlap", 100 * film->overlap);
    }
    html_tile(page, "Pattern width", figure(100 * film->pattern.width, 3).text, "cm", note);
}

static void write_tiles(FILE *page, const Result *result) {
    const bool is_spray = result->scene->def.model == AS_MODEL_SPRAY;
    char note[128];
    if (is_spray) {
        write_job_tiles(page, result);
    }
    html_begin_box(page, "tiles");
    if (is_spray && !scene_coats_parts(result->scene)) {
        write_film_tiles(page, &result->film);
    }
    for (int i = 0, tiles = 0; i < result->scene->def.part_count; i++) {
        if (scene_is_mask(result->scene, i) || tiles++ >= MOST_PART_TILES) {
            continue;
        }
        const PartStats *part = &result->parts[i];
        const Readings *side = part_leading_readings(part);
        (void)snprintf(note, sizeof note, "mean dry film%s; caught %s\u00a0%%",
                       part->has_sides ? " of its thicker side" : "",
                       percent(part->transfer_efficiency).text);
        html_tile(page, result->scene->parts[i].name, figure(side->mean_um, 3).text, "µm", note);
    }
    const Job *job = &result->film.job;
    const bool of_parts = paper_is_backdrop(result->scene);
    const char *with_paper = scene_coats_parts(result->scene) ? "; includes the paper" : "";
    (void)snprintf(note, sizeof note, "± %s from sampling%s",
                   figure(100 * job->efficiency_error, 1).text,
                   of_parts ? "; on the parts" : with_paper);
    html_tile(page, "Transfer efficiency", figure(100 * job->efficiency, 3).text, "%", note);
    if (is_spray) {
        (void)snprintf(note, sizeof note, "and %s g outside the rectangle",
                       figure(result->film.outside_g, 3).text);
        html_tile(page, "Paint wasted", figure(job->wasted_g, 3).text, "g",
                  result->film.outside_g > 0 ? note
                  : of_parts                 ? "missed the parts"
                                             : "did not land");
    }
    html_end_box(page);
}

static bool write_paper(FILE *page, const Result *result, AsError *error) {
    const bool is_spray = result->scene->def.model == AS_MODEL_SPRAY;
    html_element(page, "h2", NULL, "Paper");
    html_begin_box(page, "columns");
    const bool ok = report_painting(page, result, error) &&
                    (!is_spray || report_thickness_map(page, result, error));
    html_end_box(page);
    return ok && (!is_spray || report_film(page, result, error));
}

static bool write_config(FILE *page, const Result *result, AsError *error) {
    html_element(page, "h2", NULL, "Config");
    html_element(page, "p", NULL,
                 "To repeat the run, save this as scene.ini where the config was, and use");
    html_element(page, "pre", "command", "aerosol_sim --config scene.ini --frames %" PRIu64,
                 result->frames);
    if (result->is_edited) {
        html_element(
            page, "p", "note",
            "This is the scene as the window closed. Strokes by hand and earlier edits are "
            "not in it; the window's take has them.");
    }
    AsScene shown = *result->loaded;
    shown.def.seed = result->scene->def.seed; // a reset may have changed it
    return html_config(page, &shown, error);
}

bool write_report(const Result *result, FILE *page, AsError *error) {
    write_heading(page, result);
    write_tiles(page, result);
    html_warnings(page, &result->warnings);
    const AsSimDef *def = &result->scene->def;
    if (!report_spec(page, result, error) ||
        (def->part_count > 0 && !report_parts(page, result, error)) ||
        (def->paper.enabled && !write_paper(page, result, error))) {
        return false;
    }
    if (result->film.used_g > 0) {
        report_balance(page, result);
        report_sizes(page, result);
    }
    report_cans(page, result);
    const bool ok = write_config(page, result, error);
    html_end_page(page);
    return ok;
}
