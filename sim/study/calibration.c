#include "sim/study/calibration.h"

#include "sim/io/task_progress.h"
#include "sim/io/text.h"
#include "sim/measure/spot_test.h"

#include <assert.h>
#include <math.h>

#define ROUGH_SHARE 10      // the search begins with one in this many of the parcels
#define FEWEST_PARCELS 1000 // at one distance
#define MOST_PARCELS 400000 // in one trial, over all distances
#define LONGEST_SPRAY_S 20  // so that a low rate gives a quick, rough fit
#define USUAL_WIDTH 0.15    // of the distance, on the narrow side
#define LARGEST_ERROR 0.2
#define NEAR_BOUND 0.01

static_assert(MAX_RESIDUALS >= 2 * MAX_MEASUREMENT_ROWS, "a row has two residuals");

typedef struct Limits {
    double lowest, highest;
    double lowest_start, highest_start; // further out, the slopes are too flat to start from
} Limits;

static const Limits limits[FIT_PARAMETERS] = {
    [FIT_CONE] = {1, 150, 10, 50},
    [FIT_DV50] = {5, 300, 35, 100},
};

typedef struct Trials {
    const AsSimDef *scene;
    const AsCanDef *can;
    const Measurements *measurements;
    int parcels;
    bool predicts; // also sprays the distances at which nothing was measured
    Measurement *model;
    AsTaskProgress progress;
    int count;
} Trials;

static bool is_measured(const Measurement *row) {
    return !isnan(row->width) || !isnan(row->efficiency);
}

// The row whose spray also serves this one: the first measured at its distance, or else itself.
static int leading_row(const Measurements *measurements, int row) {
    const Measurement *rows = measurements->rows;
    for (int i = 0; i < measurements->count; i++) {
        if (rows[i].distance == rows[row].distance && is_measured(&rows[i])) {
            return i;
        }
    }
    return row;
}

static int measured_distances(const Measurements *measurements) {
    int count = 0;
    for (int i = 0; i < measurements->count; i++) {
        count += is_measured(&measurements->rows[i]) && leading_row(measurements, i) == i;
    }
    return count;
}

// A distance has the same random numbers in every trial, so that trials differ smoothly.
static bool spray_row(Trials *trials, const AsCanDef *can, int index, AsError *error) {
    const Measurements *measurements = trials->measurements;
    const Measurement *row = &measurements->rows[index];
    const int shares = is_measured(row) ? measured_distances(measurements) : measurements->count;
    const SpotTest test = {
        .scene = trials->scene,
        .can = *can,
        .seed = trials->scene->seed + (uint64_t)lround(1e6 * row->distance),
        .parcels = (int)fmax(FEWEST_PARCELS, (double)trials->parcels / shares),
        .distance = row->distance,
        .expected_width = fmin(row->width, USUAL_WIDTH * row->distance),
    };
    char task[80] = "";
    text_append(task, sizeof task, "trial %d: cone_deg %.3g, dv50_um %.3g", trials->count,
                can->cone_deg, can->dv50_um);
    task_report(trials->progress, task, NAN);
    return task_goes_on(trials->progress, error) &&
           spot_test_run(&test, &trials->model[index], error);
}

static bool spray_rows(Trials *trials, double cone_deg, double dv50_um, AsError *error) {
    const Measurements *measurements = trials->measurements;
    AsCanDef can = *trials->can;
    can.cone_deg = can.fan_deg > 0 ? fmin(cone_deg, can.fan_deg) : cone_deg;
    can.dv50_um = dv50_um;
    trials->count++;
    for (int i = 0; i < measurements->count; i++) {
        const bool is_wanted = trials->predicts || is_measured(&measurements->rows[i]);
        if (is_wanted && leading_row(measurements, i) == i && !spray_row(trials, &can, i, error)) {
            return false;
        }
    }
    for (int i = 0; i < measurements->count; i++) {
        trials->model[i] = trials->model[leading_row(measurements, i)];
    }
    return true;
}

static void take_residuals(const Trials *trials, double *residuals) {
    for (int i = 0; i < trials->measurements->count; i++) {
        const Measurement *measured = &trials->measurements->rows[i], *model = &trials->model[i];
        if (!isnan(measured->width)) {
            // A spray that never lands has spread without limit.
            const double width = isnan(model->width) ? 100 * measured->width : model->width;
            *residuals++ = log(width / measured->width) / WIDTH_ERROR;
        }
        if (!isnan(measured->efficiency)) {
            *residuals++ = (model->efficiency - measured->efficiency) / EFFICIENCY_ERROR;
        }
    }
}

static bool evaluate(void *context, const double logarithms[FIT_PARAMETERS], double *residuals,
                     AsError *error) {
    Trials *trials = context;
    if (!spray_rows(trials, exp(logarithms[FIT_CONE]), exp(logarithms[FIT_DV50]), error)) {
        return false;
    }
    take_residuals(trials, residuals);
    return true;
}

// Widths say little about Dv50, and efficiencies cannot tell a wide cone from fine droplets.
static void choose_settings(const Trials *trials, FittedSetting *settings) {
    const AsCanDef *can = trials->can;
    settings[FIT_CONE] = (FittedSetting){can->cone_deg, NAN, FINDING_DECIDED};
    settings[FIT_DV50] = (FittedSetting){can->dv50_um, NAN, FINDING_DECIDED};
    if (trials->measurements->widths == 0) {
        settings[FIT_CONE].finding = FINDING_UNMEASURED;
    }
    if (can->size_rows > 0 || can->diameter_um > 0) {
        settings[FIT_DV50].finding = FINDING_UNUSED;
    } else if (trials->measurements->efficiencies == 0) {
        settings[FIT_DV50].finding = FINDING_UNMEASURED;
    }
}

static FitProblem pose_problem(Trials *trials, const FittedSetting *settings, Fit *fit) {
    const Measurements *measurements = trials->measurements;
    FitProblem problem = {.evaluate = evaluate,
                          .context = trials,
                          .residual_count = measurements->widths + measurements->efficiencies};
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        const bool is_fan = p == FIT_CONE && trials->can->fan_deg > 0;
        const double highest = is_fan ? trials->can->fan_deg : limits[p].highest;
        const double start =
            fmax(limits[p].lowest_start, fmin(limits[p].highest_start, settings[p].value));
        problem.is_held[p] = settings[p].finding != FINDING_DECIDED;
        problem.lowest[p] = log(fmin(limits[p].lowest, highest));
        problem.highest[p] = log(highest);
        fit->parameters[p] = log(problem.is_held[p] ? settings[p].value : fmin(start, highest));
    }
    return problem;
}

int calibration_parcels(const AsCanDef *can) {
    return (int)fmin(MOST_PARCELS, LONGEST_SPRAY_S * (can->rate == AS_AUTO ? INFINITY : can->rate));
}

static bool search(Trials *trials, FitProblem *problem, Fit *fit, AsError *error) {
    const int parcels = calibration_parcels(trials->can);
    trials->parcels = parcels / ROUGH_SHARE;
    problem->tolerance = 0.03;
    problem->max_evaluations = 36;
    if (!least_squares_fit(problem, fit, error)) {
        return false;
    }
    trials->parcels = parcels;
    problem->max_evaluations = 10;
    return least_squares_fit(problem, fit, error);
}

double calibration_round(double value) {
    const double scale = pow(10, 2 - floor(log10(value)));
    return round(value * scale) / scale;
}

static void keep_fit(const FitProblem *problem, const Fit *fit, Calibration *calibration) {
    calibration->spare_measurements = problem->residual_count;
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        if (problem->is_held[p]) {
            continue;
        }
        FittedSetting *setting = &calibration->settings[p];
        const double found = fit->parameters[p];
        setting->value = calibration_round(exp(found));
        setting->error = fit->errors[p];
        if (fmin(found - problem->lowest[p], problem->highest[p] - found) < NEAR_BOUND) {
            setting->finding = FINDING_AT_BOUND;
        } else if (setting->error > LARGEST_ERROR) {
            setting->finding = FINDING_UNCERTAIN;
        }
        calibration->spare_measurements--;
    }
}

bool calibration_is_poor(const Calibration *calibration) {
    return !(calibration->chi_square <= calibration->chi_square_limit);
}

static void judge(const Trials *trials, Calibration *calibration) {
    double residuals[MAX_RESIDUALS] = {0};
    take_residuals(trials, residuals);
    for (int i = 0; i < MAX_RESIDUALS; i++) {
        calibration->chi_square += residuals[i] * residuals[i];
    }
    // Three standard deviations above what the measurements' own errors explain.
    const double spare = fmax(1, calibration->spare_measurements);
    calibration->chi_square_limit = spare + 3 * sqrt(2 * spare);
    FittedSetting *settings = calibration->settings;
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        settings[p].error *= sqrt(fmax(1, calibration->chi_square / spare));
    }
    const bool has_size_table = trials->can->size_rows > 0 && trials->can->diameter_um == 0;
    calibration->is_checked = calibration->spare_measurements > 0 &&
                              measured_distances(trials->measurements) > 1 &&
                              (!has_size_table || trials->measurements->efficiencies > 0);
    calibration->is_calibrated = calibration->is_checked && !calibration_is_poor(calibration) &&
                                 settings[FIT_CONE].finding == FINDING_DECIDED &&
                                 (settings[FIT_DV50].finding == FINDING_DECIDED || has_size_table);
}

bool calibration_fit(const AsSimDef *scene, int can, const Measurements *measurements,
                     AsTaskProgress progress, Calibration *calibration, AsError *error) {
    *calibration = (Calibration){0};
    FittedSetting *settings = calibration->settings;
    Trials trials = {.scene = scene,
                     .can = &scene->cans[can],
                     .measurements = measurements,
                     .model = calibration->model,
                     .progress = progress};
    choose_settings(&trials, settings);
    Fit fit = {0};
    FitProblem problem = pose_problem(&trials, settings, &fit);
    bool ok = search(&trials, &problem, &fit, error);
    if (ok) {
        keep_fit(&problem, &fit, calibration);
        if (trials.can->fan_deg > 0) { // rounding may have passed it
            settings[FIT_CONE].value = fmin(settings[FIT_CONE].value, trials.can->fan_deg);
        }
        trials.predicts = true;
        ok = spray_rows(&trials, settings[FIT_CONE].value, settings[FIT_DV50].value, error);
    }
    task_report(progress, "calibrating", 1);
    if (ok) {
        judge(&trials, calibration);
    }
    return ok;
}
