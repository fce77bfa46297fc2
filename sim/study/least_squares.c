#include "sim/study/least_squares.h"

#include "sim/study/minimum.h"

#include <math.h>

#define SLOPE_STEP 0.18 // long enough for a slope to stand out from the sampling noise
#define LONGEST_STEP 0.7
#define LEAST_CURVATURE 1e-4 // keeps a parameter still if it has no effect

typedef struct Search {
    const FitProblem *problem;
    Fit *fit;
    double slopes[FIT_PARAMETERS][MAX_RESIDUALS]; // at the fit; a held parameter has zeros
    int evaluations;
    AsError *error;
} Search;

static double dot(const Search *search, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < search->problem->residual_count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static bool evaluate(Search *search, Fit *fit) {
    const FitProblem *problem = search->problem;
    search->evaluations++;
    const bool ok =
        problem->evaluate(problem->context, fit->parameters, fit->residuals, search->error);
    fit->chi_square = dot(search, fit->residuals, fit->residuals);
    return ok;
}

static bool find_slopes(Search *search, int p) {
    const FitProblem *problem = search->problem;
    Fit moved = *search->fit;
    const double step =
        moved.parameters[p] + SLOPE_STEP > problem->highest[p] ? -SLOPE_STEP : SLOPE_STEP;
    moved.parameters[p] += step;
    const bool ok = evaluate(search, &moved);
    for (int i = 0; i < problem->residual_count; i++) {
        search->slopes[p][i] = (moved.residuals[i] - search->fit->residuals[i]) / step;
    }
    return ok;
}

// As it would be after a step, if the slopes held.
static double linear_chi_square(void *context, const double *step) {
    const Search *search = context;
    double sum = LEAST_CURVATURE * (step[0] * step[0] + step[1] * step[1]);
    for (int i = 0; i < search->problem->residual_count; i++) {
        sum += pow(search->fit->residuals[i] + step[0] * search->slopes[0][i] +
                       step[1] * search->slopes[1][i],
                   2);
    }
    return sum;
}

// Tries ever shorter steps until one is better. `length` is 0 if none is.
static bool improve(Search *search, double *length) {
    const FitProblem *problem = search->problem;
    double reach = LONGEST_STEP;
    while (reach > problem->tolerance / 2 && search->evaluations < problem->max_evaluations) {
        Fit trial = *search->fit;
        MinimumSearch linear = {
            .cost = linear_chi_square, .context = search, .count = FIT_PARAMETERS};
        for (int p = 0; p < FIT_PARAMETERS; p++) {
            if (!problem->is_held[p]) {
                linear.lowest[p] = fmax(-reach, problem->lowest[p] - trial.parameters[p]);
                linear.highest[p] = fmin(reach, problem->highest[p] - trial.parameters[p]);
            }
        }
        double step[FIT_PARAMETERS] = {0};
        minimum_find(&linear, step);
        trial.parameters[0] += step[0];
        trial.parameters[1] += step[1];
        *length = hypot(step[0], step[1]);
        if (*length > 0 && !evaluate(search, &trial)) {
            return false;
        }
        if (trial.chi_square < search->fit->chi_square) {
            *search->fit = trial;
            return true;
        }
        reach = *length / 3;
    }
    *length = 0;
    return true;
}

// From the diagonal of the inverse of J'J.
static void find_errors(const Search *search) {
    const double a = dot(search, search->slopes[0], search->slopes[0]) + LEAST_CURVATURE;
    const double d = dot(search, search->slopes[1], search->slopes[1]) + LEAST_CURVATURE;
    const double determinant = a * d - pow(dot(search, search->slopes[0], search->slopes[1]), 2);
    search->fit->errors[0] = sqrt(d / determinant);
    search->fit->errors[1] = sqrt(a / determinant);
}

bool least_squares_fit(const FitProblem *problem, Fit *fit, AsError *error) {
    Search search = {.problem = problem, .fit = fit, .error = error};
    bool ok = evaluate(&search, fit);
    double length = 0;
    do {
        for (int p = 0; p < FIT_PARAMETERS; p++) {
            ok = ok && (problem->is_held[p] || find_slopes(&search, p));
        }
        ok = ok && improve(&search, &length);
    } while (ok && length > problem->tolerance &&
             search.evaluations + FIT_PARAMETERS < problem->max_evaluations);
    find_errors(&search);
    return ok;
}
