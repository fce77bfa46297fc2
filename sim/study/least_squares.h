// Fits up to two bounded parameters to noisy, costly residuals, by Gauss-Newton steps that NLopt
// keeps within the bounds. A search without slopes would need several times as many residuals.
#pragma once

#include "sim/sim.h"

#define FIT_PARAMETERS 2
#define MAX_RESIDUALS 400

// Each residual is in units of its measurement's standard deviation, and must be finite.
typedef bool ResidualFunction(void *context, const double parameters[FIT_PARAMETERS],
                              double *residuals, AsError *error);

// Parameters are on a scale where 1 is a large change, as logarithms are.
typedef struct FitProblem {
    ResidualFunction *evaluate;
    void *context;
    int residual_count;
    double lowest[FIT_PARAMETERS], highest[FIT_PARAMETERS];
    bool is_held[FIT_PARAMETERS];
    double tolerance; // a step this short ends the search
    int max_evaluations;
} FitProblem;

typedef struct Fit {
    double parameters[FIT_PARAMETERS];
    double residuals[MAX_RESIDUALS];
    double chi_square;
    double errors[FIT_PARAMETERS]; // standard errors; huge where the residuals cannot tell
} Fit;

// Starts from the fit's parameters.
bool least_squares_fit(const FitProblem *problem, Fit *fit, AsError *error);
