#include "app/run/run.h"

#include "app/cli/interrupt.h"
#include "app/run/streams.h"
#include "sim/base/error.h"
#include "sim/export/csv_writer.h"
#include "sim/io/text.h"
#include "sim/measure/part_gauge.h"
#include "sim/measure/part_warnings.h"
#include "sim/measure/raster_pass.h"
#include "sim/measure/result_warnings.h"
#include "sim/scene/live_scene.h"

#include <math.h>
#include <stdlib.h>

static bool check_that_it_ends(const Run *run, AsError *error) {
    return !run->def.until_finished || isfinite(as_sim_stop_time(run->sim)) ||
           as_fail(error, AS_BAD_INPUT,
                   "--headless would run for ever, because a can never stops; give every can a "
                   "stop_s or a path, or use --frames N");
}

static bool check_rectangle(const Run *run, AsError *error) {
    const AsInfo info = as_sim_info(run->sim);
    const AsPaperDef *paper = &run->scene->def.paper;
    return info.model == AS_MODEL_CLASSIC || !info.has_paper ||
           film_area_of_spec(&run->scene->film, &info).width > 0 ||
           as_refuse(
               error, "film", AS_NO_CAN, "center",
               "the rectangle is off the paper, which reaches %g m to each side of its middle "
               "and %g m up and down",
               paper->width / 2, paper->height / 2);
}

static bool check_gauges(const Run *run, AsError *error) {
    bool ok = true;
    for (int part = 0; ok && part < run->scene->def.part_count; part++) {
        const PartArea area = part_area_of(run->scene, run->sim, part);
        ok = part_gauge_check_memory(&area, &run->scene->film, error);
    }
    return ok;
}

static bool start(Run *run, AsError *error) {
    const Scene *scene = run->scene;
    AsSimDef sim_def = scene->def;
    sim_def.record_hits = run_records_hits(run);
    run->sim = as_sim_create(&sim_def, error);
    if (!run->sim || !check_that_it_ends(run, error) || !check_rectangle(run, error) ||
        !part_areas_check(scene, run->sim, error)) {
        return false;
    }
    warnings_check_placement(&run->warnings, scene, run->sim);
    const int width = scene->window_size[0];
    const int height = scene->window_size[1];
    run->camera = scene_camera(scene, (double)width / height);
    if (run->def.needs_renderer) {
        run->renderer = as_renderer_create(run->sim, width, height, error);
    }
    return (run->renderer || !run->def.needs_renderer) && check_gauges(run, error);
}

Run *run_create(const Scene *scene, RunDef def, AsError *error) {
    Run *run = calloc(1, sizeof *run);
    if (!run) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    run->def = def;
    run->scene = scene;
    run->warnings = scene->warnings;
    run->warnings_told = scene->warnings.count;
    if (!start(run, error)) {
        scene_locate_error(scene, error);
        run_destroy(run);
        return NULL;
    }
    if (run_records_hits(run)) {
        csv_write_hits_header(def.streams->hits.stream);
    }
    return run;
}

void run_destroy(Run *run) {
    if (run) {
        as_renderer_destroy(run->renderer);
        as_sim_destroy(run->sim);
        live_scene_destroy(run->live);
        free(run);
    }
}

bool run_step(Run *run, bool draw, AsError *error) {
    if (live_scene_has_change_due(run) && !live_scene_apply_changes(run, error)) {
        return false;
    }
    Streams *streams = run->def.streams;
    const bool is_drawn = draw || (streams && streams->video);
    const double start_s = monotonic_seconds();
    if (!(is_drawn ? as_renderer_step(run->renderer, &run->camera, error)
                   : as_sim_step(run->sim, error))) {
        return scene_locate_error(run->scene, error);
    }
    frame_times_add(&run->frame_times, monotonic_seconds() - start_s);
    run->frames++;
    return !streams || streams_add_frame(streams, run, error);
}

static bool is_finished(const Run *run) {
    return as_sim_is_finished(run->sim) && !run->scene->has_changes_ahead;
}

static bool was_painted_by_hand(const Run *run) {
    for (int i = 0; i < run->scene->def.can_count; i++) {
        if (run->scene->cans[i].steered) {
            return true;
        }
    }
    return false;
}

static void warn_of_film(Run *run) {
    const Scene *scene = run->scene;
    if (scene->film.target_um == 0 && was_painted_by_hand(run)) { // a picture, and not a coating
        return;
    }
    warnings_check_wet_film(&run->warnings, &scene->film, &run->film.readings, "the paper");
    double needed = paper_is_backdrop(scene) ? 0 : rate_needed(&run->film.readings, &scene->film);
    for (int i = 0; i < scene->def.part_count; i++) {
        char surface[256] = "";
        text_append(surface, sizeof surface, "part %s", scene->part_names[i]);
        warnings_check_wet_film(&run->warnings, &scene->film, &run->parts[i].readings, surface);
        if (run->parts[i].solids_mm3 == 0 && spray_has_arrived(as_sim_totals(run->sim).particles)) {
            warnings_note_bare_part(&run->warnings, scene, run->sim, i);
        }
        if (warnings_check_measured_paint(&run->warnings, scene->part_names[i], &run->parts[i])) {
            needed = fmax(needed, rate_needed(&run->parts[i].readings, &scene->film));
        }
    }
    warnings_check_aim(&run->warnings, run->scene, run->sim);
    // A film that is only begun is thin, and so noisy at any rate that suits the whole.
    const bool is_begun = isfinite(as_sim_stop_time(run->sim)) && !is_finished(run);
    if (!is_begun) {
        warnings_check_rate(&run->warnings, scene, run->sim, needed);
    }
}

bool run_measure(Run *run, AsError *error) {
    run->texels = (AsFilmStats){NAN, NAN, NAN};
    bool ok = as_sim_film_stats(run->sim, &run->texels, error);
    ok = film_stats_measure(run->scene, run->sim, run->texels.solids_mm3, &run->film, error) &&
         ok && raster_pass_measure(run->scene, &run->film, error);
    for (int i = 0; ok && i < run->scene->def.part_count; i++) {
        ok = part_stats_measure(run->scene, run->sim, i, &run->parts[i], error) &&
             raster_pass_measure_part(run->scene, &run->parts[i].pattern, error);
    }
    warnings_check_result(&run->warnings, run->scene, run->sim);
    if (run->scene->def.model == AS_MODEL_SPRAY) {
        warn_of_film(run);
    }
    return ok;
}

void run_print_backend(const Run *run) {
    const AsInfo info = as_sim_info(run->sim);
    if (*info.reason) {
        (void)fprintf(stderr, "aerosol_sim: using the %s back end: %s\n",
                      backend_names[info.backend], info.reason);
    }
}

void run_print_new_warnings(Run *run) {
    warnings_print(&run->warnings, run->warnings_told);
    run->warnings_told = run->warnings.count;
}

bool run_records_hits(const Run *run) {
    return run->def.streams && run->def.streams->hits.stream;
}

double run_time_s(const Run *run) {
    return (double)as_sim_info(run->sim).frame / AS_FRAMES_PER_SECOND;
}

bool run_is_over(const Run *run) {
    return run->frames >= run->def.frame_limit || interrupt_signal() != 0 ||
           (run->def.until_finished && is_finished(run)) ||
           (run->def.streams && streams_have_failed(run->def.streams));
}

const char *run_why_incomplete(const Run *run) {
    if (interrupt_signal() != 0) {
        return "a signal ended the run";
    }
    if (run->lost_output || (run->def.streams && streams_have_failed(run->def.streams))) {
        return "an output could not be written";
    }
    if (is_finished(run)) {
        return NULL;
    }
    const bool was_spraying =
        run_time_s(run) < as_sim_stop_time(run->sim) || run->scene->has_changes_ahead;
    if (run->frames >= run->def.frame_limit) {
        return was_spraying ? "--frames ended the run before the cans had stopped"
                            : "--frames ended the run with paint still in the air";
    }
    return was_spraying ? "the window was closed before the cans had stopped"
                        : "the window was closed with paint still in the air";
}
