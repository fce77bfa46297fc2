#include "sim/study/minimum.h"

#include <math.h>
#include <nlopt.h>

#define FIRST_STEP 0.1
#define LAST_STEP 1e-4
#define MOST_EVALUATIONS 1000

// NOLINTNEXTLINE(readability-non-const-parameter): NLopt's signature
static double cost_at(unsigned count, const double *unknowns, double *gradient, void *context) {
    (void)count;
    (void)gradient;
    const MinimumSearch *search = context;
    return search->cost(search->context, unknowns);
}

double minimum_find(const MinimumSearch *search, double *unknowns) {
    double steps[MAX_UNKNOWNS], least = NAN;
    for (int i = 0; i < search->count; i++) {
        const double room = search->highest[i] - search->lowest[i];
        steps[i] = room > 0 ? fmin(FIRST_STEP, room / 3) : FIRST_STEP;
        unknowns[i] = fmax(search->lowest[i], fmin(search->highest[i], unknowns[i]));
    }
    nlopt_opt optimiser = nlopt_create(NLOPT_LN_BOBYQA, (unsigned)search->count);
    nlopt_set_min_objective(optimiser, cost_at, (void *)search);
    nlopt_set_lower_bounds(optimiser, search->lowest);
    nlopt_set_upper_bounds(optimiser, search->highest);
    nlopt_set_initial_step(optimiser, steps);
    nlopt_set_xtol_abs1(optimiser, LAST_STEP);
    nlopt_set_maxeval(optimiser, MOST_EVALUATIONS);
    nlopt_optimize(optimiser, unknowns, &least); // however it ends, it leaves the best so far
    nlopt_destroy(optimiser);
    return search->cost(search->context, unknowns);
}
