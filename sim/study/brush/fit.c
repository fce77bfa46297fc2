#include "sim/study/brush/fit.h"

#include "sim/io/task_progress.h"
#include "sim/study/calibration.h"
#include "sim/study/minimum.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define MOST_ROUNDS 10
#define LEAST_GAIN 0.05 // of the cost, that is worth another round
#define CLOSE_FIT 0.012 // of the peak
#define POSITIONS_FOR_SPREAD 10
#define USUAL_EFFICIENCY 0.75
#define FAINT 0.05 // of the peak

// Of shapes that fit alike, the plainest is taken. This is what a misfit of 0.4 % costs.
#define ODDNESS_COST 1.6e-5

// Logarithms of the settings, but for the split. The lean follows, and each pass's middle in its
// widths.
enum {
    FAN,
    BETA,
    SPLIT,
    DV50,
    SPEED,
    FLOW,
    SETTINGS,
    LEAN = SETTINGS,
    MIDDLES
};
static_assert(MIDDLES + MAX_BRUSH_PASSES <= MAX_UNKNOWNS, "each pass has an unknown");

static const double lowest[SETTINGS] = {2, 0.6, 0, 5, 3, 1e-3};
static const double highest[SETTINGS] = {120, 10, 0.9, 300, 300, 1000};
static const double longest_step[SETTINGS] = {0.7, 1.5, 0.6, 0.5, 2, 2}; // in one round

static const Flight usual_flight = {0.9, 0.05, 2};

// What makes the sketch of a pass agree with its simulation.
typedef struct Lesson {
    double efficiency;
    Flight flight;
    BrushCurve rest; // to be added, before the efficiency is applied
} Lesson;

// A gun that has been simulated, from which the search goes on.
typedef struct Anchor {
    const BrushProblem *problem;
    double unknowns[MAX_UNKNOWNS];
    Lesson lessons[MAX_BRUSH_PASSES];
} Anchor;

double brush_area_um_m(const AsCanDef *gun, double travel_speed) {
    return 1e3 * gun->flow_g_s * gun->solids / gun->solids_density / travel_speed;
}

double brush_fit_um_at(const BrushFit *fit, int pass, double position) {
    return fit->passes[pass].um_m *
           brush_curve_at(&fit->passes[pass].curve, position - fit->passes[pass].middle);
}

static bool is_fitted(BrushAmount amount, int unknown) {
    return unknown < DV50 || (unknown == DV50 && brush_fits_dv50(amount)) ||
           (unknown == SPEED && amount == AMOUNT_BY_SPEED) ||
           (unknown == FLOW && brush_fits_flow(amount));
}

static double setting_of(const double *unknowns, int i, bool as_printed) {
    if (i == SPLIT) {
        return as_printed ? round(100 * unknowns[i]) / 100 : unknowns[i];
    }
    return as_printed ? calibration_round(exp(unknowns[i])) : exp(unknowns[i]);
}

// With the curves still to be filled in.
static void start_fit(const BrushProblem *problem, const double *unknowns, bool as_printed,
                      BrushFit *fit) {
    AsCanDef *gun = &fit->gun;
    *gun = *problem->gun;
    double *const settings[SETTINGS] = {&gun->fan_deg, &gun->fan_beta, &gun->fan_split,
                                        &gun->dv50_um, &gun->speed,    &gun->flow_g_s};
    fit->is_amount_bounded = false;
    for (int i = 0; i < SETTINGS; i++) {
        if (is_fitted(problem->amount, i)) {
            const double value = setting_of(unknowns, i, as_printed);
            *settings[i] = value;
            fit->is_amount_bounded |= i >= DV50 && (value <= lowest[i] || value >= highest[i]);
        }
    }
    // A fan as round as its cone has one jet, which would blur its shape.
    gun->cone_deg = fmin(gun->cone_deg, problem->knows_cone ? gun->fan_deg : gun->fan_deg / 2);
    for (int p = 0; p < problem->profile->pass_count; p++) {
        const BrushPass *pass = &problem->profile->passes[p];
        fit->passes[p].um_m = brush_area_um_m(gun, pass->speed);
        fit->passes[p].middle = pass->middle + unknowns[MIDDLES + p] * pass->width;
    }
}

// Returns the mean square of the misfits. Each pass counts alike, and bare panel does not water it
// down.
static double compare(const BrushProfile *profile, BrushFit *fit) {
    double cost = 0;
    for (int p = 0; p < profile->pass_count; p++) {
        const BrushPass *pass = &profile->passes[p];
        double all_squares = 0, squares = 0, painted = 0, worst = 0;
        for (const BrushReading *at = pass->readings; at < pass->readings + pass->count; at++) {
            const double model_um = brush_fit_um_at(fit, p, at->position);
            const double misfit = (model_um - at->film_um) / pass->peak_um;
            const bool has_paint = fmax(model_um, at->film_um) > FAINT * pass->peak_um;
            all_squares += misfit * misfit;
            squares += has_paint * misfit * misfit;
            painted += has_paint;
            worst = fmax(worst, fabs(misfit));
        }
        fit->passes[p].rms_misfit = sqrt(squares / painted);
        fit->passes[p].worst_misfit = worst;
        cost += all_squares / pass->painted / profile->pass_count;
    }
    return cost;
}

// Droplets land if they are above a size d, which goes as the fourth root of 1 / thrust. Of
// Rosin-Rammler sizes that is the share 2^-(d / Dv50)^n.
static double sketched_efficiency(const Anchor *anchor, const double *unknowns, int pass) {
    const double *before = anchor->unknowns;
    const double coarser = unknowns[DV50] - before[DV50] +
                           (unknowns[SPEED] - before[SPEED] + unknowns[FLOW] - before[FLOW]) / 4;
    const double spread = fmin(anchor->problem->gun->size_spread, 4);
    return pow(anchor->lessons[pass].efficiency, exp(-spread * coarser));
}

static double oddness_cost(const double *unknowns) {
    return ODDNESS_COST * (pow(unknowns[BETA] - log(1.5), 2) + 4 * unknowns[SPLIT]);
}

static double sketched_cost(void *context, const double *unknowns) {
    const Anchor *anchor = context;
    const BrushProfile *profile = anchor->problem->profile;
    BrushFit fit;
    start_fit(anchor->problem, unknowns, false, &fit);
    for (int p = 0; p < profile->pass_count; p++) {
        BrushCurve *curve = &fit.passes[p].curve;
        *curve = brush_curve_sketch(&fit.gun, anchor->lessons[p].flight, &profile->passes[p]);
        const double efficiency = sketched_efficiency(anchor, unknowns, p);
        for (int i = 0; i < CURVE_POINTS; i++) {
            curve->share_per_m[i] =
                efficiency * (curve->share_per_m[i] + anchor->lessons[p].rest.share_per_m[i]);
        }
        brush_curve_lean(curve, unknowns[LEAN]);
    }
    return compare(profile, &fit) + oddness_cost(unknowns);
}

// `trust` is the share of the longest steps that may be taken.
static MinimumSearch search_near(Anchor *anchor, double trust) {
    MinimumSearch search = {.cost = sketched_cost,
                            .context = anchor,
                            .count = MIDDLES + anchor->problem->profile->pass_count};
    for (int i = 0; i < search.count; i++) {
        const double now = anchor->unknowns[i];
        if (i >= SETTINGS) {
            search.highest[i] = i == LEAN ? 1 : 0.5;
            search.lowest[i] = -search.highest[i];
        } else if (!is_fitted(anchor->problem->amount, i)) {
            search.lowest[i] = search.highest[i] = now;
        } else {
            const double reach = trust * longest_step[i];
            search.lowest[i] = fmax(i == SPLIT ? lowest[i] : log(lowest[i]), now - reach);
            search.highest[i] = fmin(i == SPLIT ? highest[i] : log(highest[i]), now + reach);
        }
    }
    return search;
}

// A flat top can be one even lobe or two soft ones, so there are several starts.
static Anchor search_sketch(Anchor *anchor, double trust) {
    const double *now = anchor->unknowns;
    const double shapes[][2] = {
        {now[BETA], now[SPLIT]}, {log(1.5), 0}, {log(2.5), 0.3}, {log(3), 0.5}};
    const MinimumSearch search = search_near(anchor, trust);
    Anchor best = *anchor;
    double least = INFINITY;
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        double found[MAX_UNKNOWNS];
        memcpy(found, now, sizeof found);
        found[BETA] = shapes[i][0];
        found[SPLIT] = shapes[i][1];
        const double cost = minimum_find(&search, found);
        if (cost < least) {
            least = cost;
            memcpy(best.unknowns, found, sizeof found);
        }
    }
    return best;
}

typedef struct Study {
    const AsCanDef *gun;
    const BrushPass *pass;
    const FittedPass *simulated;
    Lesson *lesson;
} Study;

// Tries a flight, and leaves it in the lesson with what it does not explain.
static double unexplained(void *context, const double *unknowns) {
    const Study *study = context;
    Lesson *lesson = study->lesson;
    lesson->flight = (Flight){exp(unknowns[0]), exp(unknowns[1]), 10 * unknowns[2]};
    lesson->rest = brush_curve_sketch(study->gun, lesson->flight, study->pass);
    double squares = 0;
    for (int i = 0; i < CURVE_POINTS; i++) {
        double *rest = &lesson->rest.share_per_m[i];
        *rest = study->simulated->curve.share_per_m[i] / lesson->efficiency - *rest;
        squares += *rest * *rest;
    }
    return squares;
}

static void learn(Study study) {
    // At 0 and at 1, the sketched efficiency would have no slope.
    study.lesson->efficiency = fmax(1e-3, fmin(study.simulated->efficiency, 0.999));
    const MinimumSearch search = {
        unexplained, &study, 3, {log(0.5), log(0.003), 0}, {log(1.3), log(0.3), 1}};
    minimum_find(&search, (double[]){0, log(usual_flight.scatter), 0.1});
}

static bool simulate(Anchor *anchor, BrushFit *fit, AsError *error) {
    const BrushProblem *problem = anchor->problem;
    start_fit(problem, anchor->unknowns, true, fit);
    char task[80] = "";
    text_append(task, sizeof task, "trying fan_deg %g, fan_beta %g, fan_split %g", fit->gun.fan_deg,
                fit->gun.fan_beta, fit->gun.fan_split);
    task_report(problem->progress, task, NAN);
    for (int p = 0; p < problem->profile->pass_count; p++) {
        const BrushPass *pass = &problem->profile->passes[p];
        FittedPass *fitted = &fit->passes[p];
        if (!task_goes_on(problem->progress, error) ||
            !brush_curve_spray(problem->scene, &fit->gun, pass, problem->parcels, &fitted->curve,
                               error)) {
            return false;
        }
        fitted->efficiency = 0;
        for (int i = 0; i < CURVE_POINTS; i++) {
            fitted->efficiency += fitted->curve.share_per_m[i] * fitted->curve.step;
        }
        learn((Study){&fit->gun, pass, fitted, &anchor->lessons[p]});
        brush_curve_lean(&fitted->curve, anchor->unknowns[LEAN]);
    }
    return true;
}

// Far from usual sizes and speeds, the efficiency is too near 0 or 1 to start from.
static Anchor first_guess(const BrushProblem *problem) {
    const BrushPass *pass = &problem->profile->passes[0];
    const AsCanDef *gun = problem->gun;
    const double flow_g_s = gun->flow_g_s *
                            fmax(pass->area_um_m, 0.1 * pass->peak_um * pass->width) /
                            (USUAL_EFFICIENCY * brush_area_um_m(gun, pass->speed));
    Anchor anchor = {.problem = problem,
                     .unknowns = {[FAN] = log(atan(pass->width / 2 / pass->distance) * 360 / M_PI),
                                  [BETA] = log(1.5),
                                  [DV50] = log(fmax(35, fmin(gun->dv50_um, 100))),
                                  [SPEED] = log(fmax(10, fmin(gun->speed, 100))),
                                  [FLOW] = log(fmax(lowest[FLOW], fmin(flow_g_s, highest[FLOW])))}};
    for (int p = 0; p < MAX_BRUSH_PASSES; p++) {
        anchor.lessons[p] = (Lesson){.efficiency = USUAL_EFFICIENCY, .flight = usual_flight};
    }
    return anchor;
}

static bool fit_in_rounds(const BrushProblem *problem, BrushFit *fit, AsError *error) {
    Anchor anchor = first_guess(problem);
    double least = INFINITY, trust = 1;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Anchor next = search_sketch(&anchor, trust);
        if (round > 1 && sketched_cost(&anchor, next.unknowns) > (1 - LEAST_GAIN) * least) {
            break;
        }
        BrushFit trial;
        if (!simulate(&next, &trial, error)) {
            return false;
        }
        const double cost = compare(problem->profile, &trial) + oddness_cost(next.unknowns);
        if (round == 0 || cost < least) {
            least = cost;
            anchor = next;
            *fit = trial;
        } else {
            trust /= 3;
        }
    }
    return true;
}

static int painted_positions(const BrushProfile *profile) {
    int count = 0;
    for (int p = 0; p < profile->pass_count; p++) {
        count += profile->passes[p].painted;
    }
    return count;
}

// With a wider range of sizes, a gun that loses as much paint has sharper edges, and its loss grows
// more slowly with the distance. That shows only faintly, so another range must fit far better.
bool brush_fit(const BrushProblem *problem, BrushFit *fit, AsError *error) {
    static const double spreads[] = {1.5, 1, 3.5};
    bool ok = fit_in_rounds(problem, fit, error);
    const double first_cost = ok ? compare(problem->profile, fit) : 0;
    const bool tries_spreads = problem->may_change_spread && first_cost > pow(CLOSE_FIT, 2) &&
                               painted_positions(problem->profile) >= POSITIONS_FOR_SPREAD;
    double to_beat = first_cost / 2;
    for (int i = 0; ok && tries_spreads && i < COUNT_OF(spreads); i++) {
        AsCanDef gun = *problem->gun;
        gun.size_spread = spreads[i];
        BrushProblem other = *problem;
        other.gun = &gun;
        BrushFit trial;
        ok = fit_in_rounds(&other, &trial, error);
        if (ok && compare(problem->profile, &trial) < to_beat) {
            to_beat = compare(problem->profile, &trial);
            *fit = trial;
        }
    }
    task_report(problem->progress, "calibrating", 1);
    return ok;
}
