// Finds a minimum within bounds, without derivatives, by NLopt's BOBYQA.
#pragma once

#include "sim/sim.h"

#define MAX_UNKNOWNS 12

// The unknowns are on a scale where 1 is a large change, as logarithms are. One whose bounds are
// equal is held there.
typedef struct MinimumSearch {
    double (*cost)(void *context, const double *unknowns);
    void *context;
    int count;
    double lowest[MAX_UNKNOWNS], highest[MAX_UNKNOWNS];
} MinimumSearch;

// Starts from the point within the bounds that is nearest to `unknowns`, and leaves the best there.
// Returns its cost.
double minimum_find(const MinimumSearch *search, double *unknowns);
