#include "sim/study/plan/draft.h"

#include "sim/base/error.h"
#include "sim/io/task_progress.h"
#include "sim/scene/cover/cover_path.h"
#include "sim/study/plan/triggers.h"

#include <stdlib.h>

#define USUAL_EFFICIENCY 0.7
#define THIN_TOLERANCES 0.6 // under the target, from which a place is worth touching up
#define LONGEST_SPRAYING_S 3600
#define MOST_DWELL 8 // usual ones

// The footprints' run is sped up to about this much spraying, since solving the air costs the same
// for each second, however few parcels fly.
#define REHEARSAL_S 15
#define PARCELS_PER_PIECE 8000
#define PARCELS_PER_SPOT 700
#define MOST_PARCELS 8e6

// Seeds are below 2^63, so no ordinary run has these.
#define FOOTPRINT_SEED ((uint64_t)1 << 63)
#define CORRECTION_SEED ((uint64_t)3 << 62)

static DwellFit fit_of(const PlanDraft *draft, const PlanJob *job) {
    return (DwellFit){&job->survey,
                      &job->scene->film,
                      &job->forecast,
                      &draft->passes,
                      draft->pieces,
                      draft->dwells_s,
                      draft->usual_s,
                      SHARE_ALONG * job->scene->cans[job->can].machine.acceleration,
                      job->scene->source.progress};
}

static const MachineLimits *machine_of(const PlanJob *job) {
    return &job->scene->cans[job->can].machine;
}

static bool join(PlanDraft *draft, const PlanJob *job, size_t first_pass, AsError *error) {
    Passes passes = draft->passes;
    passes.at += first_pass;
    passes.count -= first_pass;
    return route_join(&draft->route, &passes, draft->dwells_s, &job->survey.aiming.space,
                      &draft->layout, error);
}

static double pieces_in(const Route *route) {
    double count = 0;
    ROUTE_FOR_EACH_PIECE (route, leg) {
        count++;
    }
    return count;
}

// Gives new passes their pieces, and makes them the route.
static bool take_in_passes(PlanDraft *draft, const PlanJob *job, size_t first_pass,
                           AsError *error) {
    const size_t count = draft->passes.pose_count;
    Piece *pieces = reallocarray(draft->pieces, count, sizeof *pieces);
    draft->pieces = pieces ? pieces : draft->pieces;
    double *dwells_s = reallocarray(draft->dwells_s, count, sizeof *dwells_s);
    draft->dwells_s = dwells_s ? dwells_s : draft->dwells_s;
    if (!pieces || !dwells_s) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    for (; draft->piece_count < count; draft->piece_count++) {
        pieces[draft->piece_count] = (Piece){0};
        dwells_s[draft->piece_count] = draft->usual_s;
    }
    if (!join(draft, job, first_pass, error)) {
        return false;
    }
    route_time(&draft->route, NULL, machine_of(job));
    ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
        pieces[leg->piece].fastest_s = leg->duration_s;
        pieces[leg->piece].length = leg_length(leg);
    }
    return true;
}

static double piece_mm3(const PlanDraft *draft, const PlanJob *job) {
    return 1e3 * draft->layout.step * draft->layout.spacing * job->scene->film.target_um;
}

static bool check_duration(const PlanDraft *draft, const PlanJob *job, AsError *error) {
    const double duration_s = draft->usual_s * (double)draft->passes.pose_count;
    if (duration_s > LONGEST_SPRAYING_S) {
        as_fail(error, AS_BAD_INPUT,
                "%g µm would take about %.0f minutes of spraying, over a plan's limit of %d; lower "
                "it, or raise the can's flow",
                job->scene->film.target_um, duration_s / 60, LONGEST_SPRAYING_S / 60);
        return blame_setting(&job->scene->config->unnamed[SECTION_FILM], "target_um", error);
    }
    return true;
}

bool plan_draft_lay(PlanDraft *draft, const PlanJob *job, Layout layout, AsError *error) {
    const AsCanDef *can = &job->scene->def.cans[job->can];
    const double solids_mm3_s = 1e6 * can->flow_g_s * can->solids / can->solids_density;
    *draft = (PlanDraft){.layout = layout};
    draft->usual_s = piece_mm3(draft, job) / (USUAL_EFFICIENCY * solids_mm3_s);
    if (!cover_lay_passes(&draft->passes, &job->survey, &layout, job->scene, job->can, error) ||
        !check_duration(draft, job, error) || !take_in_passes(draft, job, 0, error)) {
        return false;
    }
    const double usual_total_s = pieces_in(&draft->route) * draft->usual_s;
    ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
        draft->strain += draft->pieces[leg->piece].fastest_s / usual_total_s;
    }
    return true;
}

void plan_draft_free(PlanDraft *draft) {
    for (size_t i = 0; i < draft->piece_count; i++) {
        free(draft->pieces[i].footprint.at);
    }
    free(draft->pieces);
    free(draft->dwells_s);
    free(draft->route.at);
    passes_free(&draft->passes);
    *draft = (PlanDraft){0};
}

// A tight tolerance takes up to four times as many.
static double parcels_for(const Route *route, const PlanJob *job) {
    const double tightness = fmin(fmax(20 / job->scene->film.tolerance_percent, 1), 2);
    const double enough = fmin(PARCELS_PER_PIECE * pieces_in(route),
                               PARCELS_PER_SPOT * (double)job->survey.spots.count);
    return tightness * tightness * fmin(enough, MOST_PARCELS);
}

// Beside a slow piece the machine cannot yet be at full speed. That time becomes the piece's least.
static bool allow_for_acceleration(PlanDraft *draft, const PlanJob *job, const DwellFit *fit) {
    bool ok = true;
    for (int round = 0; ok && round < 3; round++) {
        route_time(&draft->route, draft->dwells_s, machine_of(job));
        ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
            Piece *piece = &draft->pieces[leg->piece];
            if (leg->duration_s > 1.01 * draft->dwells_s[leg->piece]) {
                piece->least_s = fmin(leg->duration_s, piece->most_s);
            }
        }
        ok = dwells_fit(fit, FIT_SHARP);
    }
    route_time(&draft->route, draft->dwells_s, machine_of(job));
    ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
        draft->dwells_s[leg->piece] = leg->sprays ? leg->duration_s : 0;
    }
    return ok;
}

static bool explain_failure(const DwellFit *fit, AsError *error) {
    return task_goes_on(fit->progress, error) && as_fail(error, AS_FAILED, "out of memory");
}

static bool fit_all(PlanDraft *draft, const PlanJob *job, AsError *error) {
    const DwellFit fit = fit_of(draft, job);
    for (Piece *piece = draft->pieces; piece < draft->pieces + draft->piece_count; piece++) {
        piece->least_s = 0;
        piece->most_s =
            piece->fastest_s > 0 ? MOST_DWELL * fmax(draft->usual_s, piece->fastest_s) : 0;
    }
    if (!dwells_fit(&fit, FIT_SMOOTH) || !triggers_decide(&fit)) {
        return explain_failure(&fit, error);
    }
    if (!join(draft, job, 0, error)) {
        return false;
    }
    if (!allow_for_acceleration(draft, job, &fit)) {
        return explain_failure(&fit, error);
    }
    forecast_update(&job->forecast, &draft->passes, draft->pieces, draft->dwells_s);
    draft->expected = forecast_share_within(&job->forecast, fit.spec);
    return true;
}

// If even the best piece lands less than is usual, all take longer.
static bool allow_for_efficiency(PlanDraft *draft, const PlanJob *job, AsError *error) {
    double most_mm3_s = 0;
    for (size_t i = 0; i < draft->passes.pose_count; i++) {
        most_mm3_s = fmax(most_mm3_s, footprint_mm3_s(&draft->pieces[i].footprint));
    }
    if (most_mm3_s == 0) {
        as_fail(error, AS_BAD_INPUT,
                "no paint lands on the measured surface from %g m; if the part lies in the wall, "
                "move it out or set [paper] enabled = off, and otherwise lower this or the wind",
                job->survey.aiming.standoff);
        return blame_setting(&job->scene->config->cans[job->can], "standoff", error);
    }
    draft->usual_s = fmax(draft->usual_s, piece_mm3(draft, job) / most_mm3_s);
    return check_duration(draft, job, error);
}

bool plan_draft_rehearse(PlanDraft *draft, const PlanJob *job, AsError *error) {
    const double dwell_s = fmin(draft->usual_s, REHEARSAL_S / pieces_in(&draft->route));
    ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
        draft->dwells_s[leg->piece] = dwell_s;
    }
    route_time(&draft->route, draft->dwells_s, &DEFAULT_MACHINE); // a slow one would take long
    const Rehearsal rehearsal = {job->scene,
                                 job->can,
                                 &job->survey,
                                 &draft->route,
                                 job->scene->def.seed | FOOTPRINT_SEED,
                                 parcels_for(&draft->route, job)};
    return rehearse_footprints(&rehearsal, draft->pieces, error) &&
           allow_for_efficiency(draft, job, error) && fit_all(draft, job, error);
}

// With most of its neighbours, so that noise makes no patch.
static bool is_in_thin_patch(const PlanJob *job, size_t spot) {
    const Spots *spots = &job->survey.spots;
    const FilmSpec *spec = &job->scene->film;
    const double thin_um = spec->target_um * (1 - THIN_TOLERANCES * spec->tolerance_percent / 100);
    int votes = 0;
    for (uint32_t i = spots->starts[spot]; i < spots->starts[spot + 1]; i++) {
        votes += job->forecast.film_um[spots->neighbours[i]] < thin_um ? 1 : -1;
    }
    return votes >= 0 && job->survey.is_sprayable[spot];
}

// Both ways, as a fan is much wider than it is thick.
static bool lay_on_thin_patches(PlanDraft *draft, const PlanJob *job) {
    const Survey *survey = &job->survey;
    bool *is_thin = calloc(survey->spots.count, sizeof *is_thin);
    bool ok = is_thin != NULL;
    for (size_t i = 0; ok && i < survey->spots.count; i++) {
        is_thin[i] = is_in_thin_patch(job, i);
    }
    Layout layout = draft->layout;
    for (int turn = 0; ok && turn < 2; turn++) {
        layout.angle_deg = 90 * turn;
        ok = passes_lay(&draft->passes, &survey->spots, is_thin, &layout, &survey->aiming);
    }
    free(is_thin);
    return ok;
}

bool plan_draft_touch_up(PlanDraft *draft, const PlanJob *job, AsError *error) {
    const Passes before = draft->passes;
    const double expected_before = draft->expected;
    if (!lay_on_thin_patches(draft, job)) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const bool has_more =
        draft->passes.pose_count - before.pose_count > draft->passes.count - before.count;
    if (has_more && !(take_in_passes(draft, job, before.count, error) &&
                      plan_draft_rehearse(draft, job, error))) {
        return false;
    }
    if (draft->expected > expected_before) {
        return true;
    }
    draft->passes.count = before.count;
    draft->passes.pose_count = before.pose_count;
    return !has_more || fit_all(draft, job, error);
}

bool plan_draft_correct(PlanDraft *draft, const PlanJob *job, AsError *error) {
    const Forecast *forecast = &job->forecast;
    forecast_update(&job->forecast, &draft->passes, draft->pieces, draft->dwells_s);
    const Rehearsal rehearsal = {job->scene,
                                 job->can,
                                 &job->survey,
                                 &draft->route,
                                 job->scene->def.seed ^ CORRECTION_SEED,
                                 parcels_for(&draft->route, job)};
    double *laid_um = forecast->scratch;
    if (!rehearse_film(&rehearsal, laid_um, error)) {
        return false;
    }
    for (size_t i = 0; i < job->survey.spots.count; i++) {
        forecast->base_um[i] += laid_um[i] - forecast->film_um[i];
    }
    return fit_all(draft, job, error);
}
