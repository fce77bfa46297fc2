#include "sim/study/plan/fit.h"

#include "sim/io/task_progress.h"
#include <nlopt.h>
#include <stdlib.h>

#define WORTH_OUT_OF_REACH 0.3 // of surface, beside that which is reached
#define LEAST_TOLERANCE 0.02   // a share of the target
#define AIMED_TOLERANCE 0.9    // of the real one, which leaves a margin for the next run

// In shares of the area that is out of specification, the price of:
#define PRICE_OF_PAINT 0.01  // as much paint again as a flat wall would need
#define PRICE_OF_CHANGE 0.03 // a change by a usual dwell from each piece to the next
#define PRICE_OF_HASTE 5     // the same, that the machine cannot follow
#define PRICE_OF_ERROR 0.05  // a tolerance of error everywhere, so that nowhere is flooded

typedef struct Objective {
    const DwellFit *fit;
    Effort effort;
    double area, usual_count; // that can be reached, and of usual dwells that it would need
    double *pulls;            // the cost's slope for the solids on each spot
    double *units_s; // in which the solver counts each dwell, so that all have a like effect
} Objective;

// Of an error of `z` tolerances. The smooth cost is a hyperbola; the sharp one is a soft step.
static double cost_of_error(double z, double sharpness, double *slope) {
    const double root = sqrt(1 + z * z), smooth_share = 1 - sharpness + PRICE_OF_ERROR;
    const double z5 = z * z * z * z * z, outside = 1 / (1 + z5 * z);
    *slope = smooth_share * z / root + sharpness * 6 * z5 * outside * outside;
    return smooth_share * (root - 1) + sharpness * (1 - outside);
}

static double cost_of_film(const Objective *objective) {
    const DwellFit *fit = objective->fit;
    const Spots *spots = &fit->survey->spots;
    const double tolerance_um = AIMED_TOLERANCE * fit->spec->target_um *
                                fmax(fit->spec->tolerance_percent / 100, LEAST_TOLERANCE);
    double cost = 0;
    const Forecast *forecast = fit->forecast;
    for (size_t i = 0; i < spots->count; i++) {
        const double z = (forecast->film_um[i] - fit->spec->target_um) / tolerance_um;
        const double weight = spots->at[i].area / objective->area *
                              (fit->survey->reaches[i] == REACHED ? 1 : WORTH_OUT_OF_REACH);
        double slope = 0; // what cannot be reached may be thin, but not thick
        cost += weight * cost_of_error(fit->survey->is_sprayable[i] ? z : fmax(z, 0),
                                       objective->effort.sharpness, &slope);
        forecast->scratch[i] = weight * slope / tolerance_um * forecast->um_per_mm3[i];
    }
    for (size_t i = 0; i < spots->count; i++) {
        objective->pulls[i] = forecast_sum_round(forecast, i, forecast->scratch);
    }
    return cost;
}

// A fee for spraying at all, which is paid in full from the fastest dwell on. It gathers the paint
// of pieces that do the same job into one of them.
static double cost_of_trigger(const Objective *objective, size_t piece, double *slope) {
    const DwellFit *fit = objective->fit;
    const double fastest_s = fit->pieces[piece].fastest_s;
    const double price = objective->effort.fee / objective->usual_count / fit->usual_s;
    const double short_share = fmax(1 - fit->dwells_s[piece] / fastest_s, 0);
    *slope += 2 * price * short_share;
    return price * fastest_s * (1 - short_share * short_share);
}

// For a piece that is faster than the machine can get to from its neighbour's speed.
static double cost_of_haste(const Objective *objective, size_t piece, size_t neighbour,
                            double *slopes) {
    const DwellFit *fit = objective->fit;
    const Piece *own = &fit->pieces[piece], *other = &fit->pieces[neighbour];
    if (own->least_s == 0 || other->least_s == 0) { // not known to spray
        return 0;
    }
    const double speed = other->length / fit->dwells_s[neighbour];
    const double most_speed2 = speed * speed + fit->acceleration * (own->length + other->length);
    const double needed_s = own->length / sqrt(most_speed2);
    const double short_s = fmax(needed_s - fit->dwells_s[piece], 0);
    const double price = PRICE_OF_HASTE / objective->usual_count / (fit->usual_s * fit->usual_s);
    slopes[piece] -= 2 * price * short_s;
    slopes[neighbour] +=
        2 * price * short_s * needed_s * speed * speed / most_speed2 / fit->dwells_s[neighbour];
    return price * short_s * short_s;
}

// Adds to the slopes, which are for each second of dwell.
static double cost_of_motion(const Objective *objective, double *slopes) {
    const DwellFit *fit = objective->fit;
    const double of_paint = PRICE_OF_PAINT / objective->usual_count / fit->usual_s;
    const double of_change = PRICE_OF_CHANGE / objective->usual_count / pow(fit->usual_s, 2);
    double cost = 0;
    for (const Pass *pass = fit->passes->at; pass < fit->passes->at + fit->passes->count; pass++) {
        for (size_t piece = pass->first; piece < pass->last; piece++) {
            cost += of_paint * fit->dwells_s[piece];
            slopes[piece] += of_paint;
            cost += cost_of_trigger(objective, piece, &slopes[piece]);
            if (piece > pass->first && fit->pieces[piece].most_s > 0 &&
                fit->pieces[piece - 1].most_s > 0) {
                const double change_s = fit->dwells_s[piece] - fit->dwells_s[piece - 1];
                cost += of_change * change_s * change_s;
                slopes[piece] += 2 * of_change * change_s;
                slopes[piece - 1] -= 2 * of_change * change_s;
                cost += cost_of_haste(objective, piece, piece - 1, slopes) +
                        cost_of_haste(objective, piece - 1, piece, slopes);
            }
        }
    }
    return cost;
}

// L-BFGS always asks for the slopes.
static double evaluate(unsigned count, const double *counted, double *slopes, void *context) {
    const Objective *objective = context;
    const DwellFit *fit = objective->fit;
    for (unsigned piece = 0; piece < count; piece++) {
        fit->dwells_s[piece] = counted[piece] * objective->units_s[piece];
    }
    forecast_update(fit->forecast, fit->passes, fit->pieces, fit->dwells_s);
    double cost = cost_of_film(objective);
    for (unsigned piece = 0; piece < count; piece++) {
        const Footprint *footprint = &fit->pieces[piece].footprint;
        double slope = 0;
        for (size_t i = 0; fit->pieces[piece].most_s > 0 && i < footprint->count; i++) {
            slope += objective->pulls[footprint->at[i].spot] * footprint->at[i].mm3_s;
        }
        slopes[piece] = slope;
    }
    cost += cost_of_motion(objective, slopes);
    for (unsigned piece = 0; piece < count; piece++) {
        slopes[piece] *= objective->units_s[piece] * objective->usual_count;
    }
    return cost * objective->usual_count;
}

static void choose_units(Objective *objective) {
    const DwellFit *fit = objective->fit;
    objective->area = survey_area(fit->survey, GLANCED);
    double most_landed = 0;
    for (size_t piece = 0; piece < fit->passes->pose_count; piece++) {
        const double landed = footprint_mm3_s(&fit->pieces[piece].footprint);
        objective->units_s[piece] = landed;
        most_landed = fmax(most_landed, landed);
    }
    for (size_t piece = 0; piece < fit->passes->pose_count; piece++) {
        objective->units_s[piece] =
            fit->usual_s / sqrt(fmax(objective->units_s[piece] / most_landed, 0.05));
    }
    objective->usual_count =
        fmax(1e3 * objective->area * fit->spec->target_um / (most_landed * fit->usual_s), 1);
}

// The solver leaves the best dwells that it has found, however it ends.
static bool solve(Objective *objective, nlopt_opt solver, double *counted) {
    const DwellFit *fit = objective->fit;
    const size_t count = fit->passes->pose_count;
    double *least = counted + count, *most = least + count;
    for (size_t piece = 0; piece < count; piece++) {
        least[piece] = fit->pieces[piece].least_s / objective->units_s[piece];
        most[piece] = fit->pieces[piece].most_s / objective->units_s[piece];
        counted[piece] =
            fmin(fmax(fit->dwells_s[piece] / objective->units_s[piece], least[piece]), most[piece]);
    }
    nlopt_set_lower_bounds(solver, least);
    nlopt_set_upper_bounds(solver, most);
    nlopt_set_min_objective(solver, evaluate, objective);
    nlopt_set_maxeval(solver, objective->effort.evaluations);
    nlopt_set_vector_storage(solver, 10);
    double cost = 0;
    const nlopt_result result = nlopt_optimize(solver, counted, &cost);
    for (size_t piece = 0; piece < count; piece++) {
        fit->dwells_s[piece] = counted[piece] * objective->units_s[piece];
    }
    return result != NLOPT_OUT_OF_MEMORY;
}

bool dwells_fit(const DwellFit *fit, Effort effort) {
    const size_t count = fit->passes->pose_count, spots = fit->survey->spots.count;
    Objective objective = {fit, effort, .pulls = calloc(spots, sizeof(double)),
                           .units_s = calloc(count, sizeof(double))};
    double *counted = calloc(3 * count, sizeof *counted); // and its two bounds
    nlopt_opt solver = nlopt_create(NLOPT_LD_LBFGS, (unsigned)count);
    bool ok =
        !task_must_stop(fit->progress) && objective.pulls && objective.units_s && counted && solver;
    if (ok) {
        choose_units(&objective);
        ok = solve(&objective, solver, counted);
    }
    nlopt_destroy(solver);
    free(counted);
    free(objective.pulls);
    free(objective.units_s);
    return ok;
}
