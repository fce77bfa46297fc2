#include "sim/study/least_squares.h"

#include <math.h>

#define SLOPE_STEP 0.18 // long enough for a slope to stand out from the sampling noise
#define LONGEST_STEP 0.7
#define LEAST_CURVATURE 1e-4 // keeps the equations solvable when a parameter has no effect

// J'J and J'r. A held parameter has zeros.
typedef struct NormalEquations {
    double curvature[FIT_PARAMETERS][FIT_PARAMETERS];
    double gradient[FIT_PARAMETERS];
} NormalEquations;

typedef struct Search {
    const FitProblem *problem;
    int evaluations;
    AsError *error;
} Search;

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static bool evaluate(Search *search, Fit *fit) {
    const FitProblem *problem = search->problem;
    search->evaluations++;
    if (!problem->evaluate(problem->context, fit->parameters, fit->residuals, search->error)) {
        return false;
    }
    fit->chi_square = dot(fit->residuals, fit->residuals, problem->residual_count);
    return true;
}

static bool linearise(Search *search, const Fit *fit, NormalEquations *equations) {
    const FitProblem *problem = search->problem;
    const int count = problem->residual_count;
    double slopes[FIT_PARAMETERS][MAX_RESIDUALS] = {0};
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        if (problem->is_held[p]) {
            continue;
        }
        const double step =
            fit->parameters[p] + SLOPE_STEP > problem->highest[p] ? -SLOPE_STEP : SLOPE_STEP;
        Fit moved = *fit;
        moved.parameters[p] += step;
        if (!evaluate(search, &moved)) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            slopes[p][i] = (moved.residuals[i] - fit->residuals[i]) / step;
        }
    }
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        equations->gradient[p] = dot(slopes[p], fit->residuals, count);
        for (int q = 0; q < FIT_PARAMETERS; q++) {
            equations->curvature[p][q] = dot(slopes[p], slopes[q], count);
        }
    }
    return true;
}

static void invert(const NormalEquations *equations, double damping,
                   double inverse[FIT_PARAMETERS][FIT_PARAMETERS]) {
    const double a = equations->curvature[0][0] + damping, d = equations->curvature[1][1] + damping;
    const double b = equations->curvature[0][1];
    const double determinant = a * d - b * b;
    inverse[0][0] = d / determinant;
    inverse[1][1] = a / determinant;
    inverse[0][1] = inverse[1][0] = -b / determinant;
}

// A parameter that is pressed against its bound stays out of the step.
static NormalEquations without_blocked(const FitProblem *problem, const Fit *fit,
                                       NormalEquations equations) {
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        if (equations.gradient[p] > 0 ? fit->parameters[p] <= problem->lowest[p]
                                      : fit->parameters[p] >= problem->highest[p]) {
            equations.gradient[p] = equations.curvature[0][1] = equations.curvature[1][0] = 0;
        }
    }
    return equations;
}

// Damps the step until it is within reach, and returns its length.
static double take_step(const FitProblem *problem, const NormalEquations *equations, double reach,
                        Fit *fit) {
    const NormalEquations open = without_blocked(problem, fit, *equations);
    double step[FIT_PARAMETERS];
    double damping = LEAST_CURVATURE;
    do {
        double inverse[FIT_PARAMETERS][FIT_PARAMETERS];
        invert(&open, damping, inverse);
        for (int p = 0; p < FIT_PARAMETERS; p++) {
            step[p] = -dot(inverse[p], open.gradient, FIT_PARAMETERS);
        }
        damping *= 1.2;
    } while (hypot(step[0], step[1]) > reach);

    for (int p = 0; p < FIT_PARAMETERS; p++) {
        if (!problem->is_held[p]) {
            const double from = fit->parameters[p];
            fit->parameters[p] =
                fmax(problem->lowest[p], fmin(problem->highest[p], from + step[p]));
            step[p] = fit->parameters[p] - from;
        }
    }
    return hypot(step[0], step[1]);
}

// Tries ever shorter steps until one is better. `length` is 0 if none is.
static bool improve(Search *search, const NormalEquations *equations, Fit *fit, double *length) {
    const FitProblem *problem = search->problem;
    double reach = LONGEST_STEP;
    while (reach > problem->tolerance / 2 && search->evaluations < problem->max_evaluations) {
        Fit trial = *fit;
        *length = take_step(problem, equations, reach, &trial);
        if (*length > 0 && !evaluate(search, &trial)) {
            return false;
        }
        if (trial.chi_square < fit->chi_square) {
            *fit = trial;
            return true;
        }
        reach = *length / 3;
    }
    *length = 0;
    return true;
}

bool least_squares_fit(const FitProblem *problem, Fit *fit, AsError *error) {
    Search search = {.problem = problem, .error = error};
    if (!evaluate(&search, fit)) {
        return false;
    }
    NormalEquations equations;
    double length = 0;
    do {
        if (!linearise(&search, fit, &equations) || !improve(&search, &equations, fit, &length)) {
            return false;
        }
    } while (length > problem->tolerance &&
             search.evaluations + FIT_PARAMETERS < problem->max_evaluations);

    double covariance[FIT_PARAMETERS][FIT_PARAMETERS];
    invert(&equations, LEAST_CURVATURE, covariance);
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        fit->errors[p] = sqrt(covariance[p][p]);
    }
    return true;
}
