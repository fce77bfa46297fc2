#include "sim/study/plan/plan.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define EASY_STRAIN 0.8          // that leaves the fit room to speed up
#define WIDER 1.2                // from one spacing that is tried to the next
#define WIDEST_SHARE 0.6         // of the pattern's width; passes further apart leave stripes
#define CLOSER 1.4               // for a second try
#define FORECAST_DOUBT_PERCENT 5 // by which noise may make a first forecast too gloomy
#define OFTEN_FLAT_OUT 0.3       // of the time spent spraying
#define WORTH_TOUCHING_UP 0.99   // a forecast under this
#define SHORT_CHECK_PARCELS 2e6
#define LONGEST_TRIED_OUT_S 100 // a longer cycle is run only once, as the check

static bool check_job(const AsScene *scene, int can, AsError *error) {
    if (scene->film.target_um == 0) {
        as_fail(error, AS_BAD_INPUT, "--plan needs the dry film that is wanted, in µm, as in 40");
        return blame_setting(&scene->config->unnamed[SECTION_FILM], "target_um", error);
    }
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsCanDef *def = &scene->def.cans[i];
        if (i != can && def->path_rows == 0 && isinf(def->stop_s) && def->rate != 0) {
            as_fail(error, AS_BAD_INPUT,
                    "--plan needs a scene that ends, so give every other can this, or a path");
            return blame_setting(&scene->config->cans[i], "stop_s", error);
        }
    }
    if (scene->def.cans[can].rate == 0) {
        as_fail(error, AS_BAD_INPUT,
                "--plan needs a can that sprays; expected auto, or more than 0");
        return blame_setting(&scene->config->cans[can], "rate", error);
    }
    return true;
}

static bool has_own_spacing(const PlanJob *job) {
    return job->scene->cans[job->can].raster.spacing != AS_AUTO;
}

// Layouts in the order of preference: close passes give the fit most to work with, but each must
// then be taken faster, and passes the other way may bend less. False past the last.
static bool layout_number(const PlanJob *job, int number, Layout *layout) {
    *layout = job->survey.layout;
    layout->angle_deg += 90 * (number % 2);
    layout->spacing *= pow(WIDER, floor(number / 2.0));
    return number < 2 || (!has_own_spacing(job) && layout->spacing <= WIDEST_SHARE * layout->wide);
}

// Lays the first layout that the machine manages with ease, or else the last.
static bool lay_for_machine(PlanDraft *draft, const PlanJob *job, AsError *error) {
    bool ok = true;
    Layout layout;
    for (int number = 0; ok && layout_number(job, number, &layout); number++) {
        plan_draft_free(draft);
        ok = plan_draft_lay(draft, job, layout, error);
        if (ok && draft->strain <= EASY_STRAIN) {
            break;
        }
    }
    return ok;
}

static bool work_out(PlanDraft *draft, const PlanJob *job, AsError *error) {
    return plan_draft_rehearse(draft, job, error) &&
           (draft->expected >= WORTH_TOUCHING_UP || plan_draft_touch_up(draft, job, error));
}

// Closer passes, unless the machine or the user forbids them. Then passes the other way.
static bool try_another_layout(Plan *plan, AsError *error) {
    const PlanJob *job = &plan->job;
    Layout layout = plan->draft.layout;
    const bool is_wide = layout.spacing > WIDER * job->survey.layout.spacing;
    if (!has_own_spacing(job) && (is_wide || plan->draft.strain * CLOSER < EASY_STRAIN)) {
        layout.spacing /= CLOSER;
    } else {
        layout.angle_deg += 90;
    }
    PlanDraft other = {0};
    const bool ok = plan_draft_lay(&other, job, layout, error) && work_out(&other, job, error);
    if (ok && other.expected > plan->draft.expected) {
        const PlanDraft worse = plan->draft;
        plan->draft = other;
        other = worse;
    }
    plan_draft_free(&other);
    return ok;
}

static bool check_sprays(const Plan *plan, AsError *error) {
    const AsScene *scene = plan->job.scene;
    const ConfigSection *section = &scene->config->cans[plan->job.can];
    const AsCanDef *can = &scene->def.cans[plan->job.can];
    const double end_s = can->start_s + route_duration_s(&plan->draft.route);
    if (end_s > can->stop_s) {
        as_fail(error, AS_BAD_INPUT,
                "the plan takes until %.1f s; expected that at least, or never", end_s);
        return blame_setting(section, "stop_s", error);
    }
    if (plan->draft.route.count == 0) {
        as_fail(error, AS_BAD_INPUT,
                "no pass helps: a flat wall would need %.3g m/s for %g µm, and max_speed is %g; "
                "change the flow, the target or the machine's limits",
                plan->draft.layout.step / plan->draft.usual_s, scene->film.target_um,
                scene->cans[plan->job.can].machine.speed);
        return blame_setting(section, "flow_g_s", error);
    }
    return true;
}

static bool make_drafts(Plan *plan, AsError *error) {
    const PlanJob *job = &plan->job;
    PlanDraft *draft = &plan->draft;
    if (!lay_for_machine(draft, job, error) || !work_out(draft, job, error) ||
        (100 * draft->expected < job->scene->film.within_percent - FORECAST_DOUBT_PERCENT &&
         !try_another_layout(plan, error)) ||
        !check_sprays(plan, error)) {
        return false;
    }
    // The footprints know nothing of what other cans lay.
    const bool is_tried_out =
        job->scene->def.can_count > 1 || route_duration_s(&draft->route) <= LONGEST_TRIED_OUT_S;
    return !is_tried_out || (plan_draft_correct(draft, job, error) && check_sprays(plan, error));
}

// The figures take noise out, so a long check can do with twice as much as `auto` allows. More
// would leave the verdict to chance.
static bool choose_check_rate(Plan *plan, AsError *error) {
    const PlanJob *job = &plan->job;
    double auto_rate = 0;
    const Rehearsal rehearsal = {job->scene, job->can, &job->survey, &plan->draft.route, 0, 0};
    if (!rehearse_rate(&rehearsal, &auto_rate, error)) {
        return false;
    }
    const double given = job->scene->def.cans[job->can].rate;
    const double wanted =
        given == AS_AUTO ? SHORT_CHECK_PARCELS / route_spraying_s(&plan->draft.route) : given;
    plan->check_rate =
        given == AS_AUTO && wanted >= auto_rate ? AS_AUTO : fmax(ceil(wanted), ceil(auto_rate / 4));
    return true;
}

static PlanNotes notes_of(const Plan *plan) {
    const PlanDraft *draft = &plan->draft;
    PlanNotes notes = {.aiming = &plan->job.survey.aiming,
                       .spacing = draft->layout.spacing,
                       .slowest = INFINITY,
                       .expected = draft->expected};
    double flat_out = 0;
    const double spraying_s = route_spraying_s(&draft->route);
    ROUTE_FOR_EACH_PIECE (&draft->route, leg) {
        notes.passes += leg[1].piece == NO_PIECE;
        if (leg->sprays) {
            const double speed = leg_length(leg) / leg->duration_s;
            notes.slowest = fmin(notes.slowest, speed);
            notes.fastest = fmax(notes.fastest, speed);
            const bool is_flat_out = leg->duration_s < 1.05 * draft->pieces[leg->piece].least_s;
            flat_out += is_flat_out ? leg->duration_s / spraying_s : 0;
        }
    }
    notes.is_strained = flat_out > OFTEN_FLAT_OUT || draft->strain > EASY_STRAIN;
    return notes;
}

bool plan_make(Plan *plan, const AsScene *scene, int can, AsError *error) {
    *plan = (Plan){.job = {.scene = scene, .can = can}};
    PlanJob *job = &plan->job;
    const bool ok = check_job(scene, can, error) && survey_make(&job->survey, scene, can, error) &&
                    (forecast_start(&job->forecast, &job->survey, &scene->film) ||
                     as_fail(error, AS_FAILED, "out of memory")) &&
                    make_drafts(plan, error) && choose_check_rate(plan, error);
    if (ok) {
        plan->notes = notes_of(plan);
    }
    return ok;
}

void plan_free(Plan *plan) {
    plan_draft_free(&plan->draft);
    survey_free(&plan->job.survey);
    forecast_free(&plan->job.forecast);
}

void plan_write(const Plan *plan, FILE *stream) {
    const Route *route = &plan->draft.route;
    (void)fputs("t,x_m,y_m,z_m,qw,qx,qy,qz,trigger\n", stream);
    double time_s = plan->job.scene->def.cans[plan->job.can].start_s;
    Quaternion turn = {0};
    for (const Waypoint *at = route->at; at < route->at + route->count; at++) {
        const AsVector nozzle = at->pose.nozzle;
        turn = quaternion_from_orientation(at->pose.orientation, turn);
        (void)fprintf(stream, "%.7f,%.7f,%.7f,%.7f,%.7f,%.7f,%.7f,%.7f,%d\n", time_s, nozzle.x,
                      nozzle.y, nozzle.z, turn.w, turn.x, turn.y, turn.z, at->sprays);
        time_s += at->duration_s;
    }
}
