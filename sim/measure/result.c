#include "sim/measure/result.h"

#include "sim/base/error.h"
#include "sim/measure/part_warnings.h"
#include "sim/measure/raster_pass.h"
#include "sim/measure/result_warnings.h"

static bool check_rectangle(const AsScene *scene, const AsSim *sim, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    const AsPaperDef *paper = &scene->def.paper;
    return info.model == AS_MODEL_CLASSIC || !info.has_paper ||
           film_area_of_spec(&scene->film, &info).width > 0 ||
           as_refuse(
               error, "film", AS_NO_CAN, "center",
               "the rectangle is off the paper, which reaches %g m to each side of its middle "
               "and %g m up and down",
               paper->width / 2, paper->height / 2);
}

static bool check_gauges(const AsScene *scene, AsSim *sim, AsError *error) {
    bool ok = true;
    for (int part = 0; ok && part < scene->def.part_count; part++) {
        const PartArea area = part_area_of(scene, sim, part);
        ok = scene_is_mask(scene, part) || part_gauge_check_memory(&area, &scene->film, error);
    }
    return ok;
}

bool result_check_ahead(const AsScene *scene, AsSim *sim, Warnings *warnings, AsError *error) {
    if (!check_rectangle(scene, sim, error) || !part_areas_check(scene, sim, error)) {
        return false;
    }
    warnings_check_placement(warnings, scene, sim);
    return check_gauges(scene, sim, error);
}

static bool was_painted_by_hand(const Result *result) {
    for (int i = 0; i < result->scene->def.can_count; i++) {
        if (result->scene->def.cans[i].steered) {
            return true;
        }
    }
    return false;
}

static void warn_of_film(Result *result) {
    const AsScene *scene = result->scene;
    if (scene->film.target_um == 0 && was_painted_by_hand(result)) { // a picture, and not a coating
        return;
    }
    warnings_check_wet_film(&result->warnings, &scene->film, &result->film.readings, "the paper");
    warnings_check_runs(&result->warnings, &scene->film, &result->film.readings.wet,
                        1e3 * as_sim_info(result->sim).texel_size);
    double needed =
        paper_is_backdrop(scene) ? 0 : rate_needed(&result->film.readings, &scene->film);
    for (int i = 0; i < scene->def.part_count; i++) {
        if (scene_is_mask(scene, i)) {
            continue;
        }
        char surface[256] = "";
        text_append(surface, sizeof surface, "part %s", scene->parts[i].name);
        warnings_check_wet_film(&result->warnings, &scene->film, &result->parts[i].readings,
                                surface);
        warnings_check_sag(&result->warnings, &result->parts[i].readings.wet, scene->parts[i].name);
        if (result->parts[i].solids_mm3 == 0 &&
            spray_has_arrived(as_sim_totals(result->sim).particles)) {
            warnings_note_bare_part(&result->warnings, scene, result->sim, i);
        }
        if (warnings_check_measured_paint(&result->warnings, scene->parts[i].name,
                                          &result->parts[i])) {
            needed = fmax(needed, rate_needed(&result->parts[i].readings, &scene->film));
        }
    }
    warnings_check_aim(&result->warnings, result->scene, result->sim);
    // A film that is only begun is thin, and so noisy at any rate that suits the whole.
    const bool is_begun = isfinite(as_sim_stop_time(result->sim)) && !result->is_finished;
    if (!is_begun) {
        warnings_check_rate(&result->warnings, scene, result->sim, needed);
    }
}

bool result_measures_paper(const Result *result) {
    return !paper_is_backdrop(result->scene) && result->film.readings.count > 0;
}

bool result_measure(Result *result, AsError *error) {
    result->texels = (AsFilmStats){NAN, NAN, NAN, NAN};
    bool ok = as_sim_film_stats(result->sim, &result->texels, error);
    ok = film_stats_measure(result->scene, result->sim, result->texels.solids_mm3, &result->film,
                            error) &&
         ok && raster_pass_measure(result->scene, &result->film, error);
    for (int i = 0; ok && i < result->scene->def.part_count; i++) {
        result->parts[i].info = as_sim_part_info(result->sim, i);
        ok = scene_is_mask(result->scene, i) ||
             (part_stats_measure(result->scene, result->sim, i, &result->parts[i], error) &&
              raster_pass_measure_part(result->scene, &result->parts[i].pattern, error));
    }
    result->job = job_stats_of(result->scene, result->sim, &result->film, result->parts);
    if (ok && result->plan) {
        ok = plan_check(result->plan, result->scene, result->sim, !result->why_incomplete,
                        &result->plan_check, error);
        warnings_check_plan(&result->warnings, result->plan, &result->plan_check, result->scene);
    }
    warnings_check_refused(&result->warnings, result->scene, result->sim);
    if (result->scene->def.model == AS_MODEL_SPRAY) {
        warn_of_film(result);
    }
    return ok;
}
