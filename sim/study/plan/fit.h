// Fits the dwells of a set of passes to the specification, within bounds, with NLopt's L-BFGS.
//
// What is minimised is, near enough, the share of the area that is out of specification, plus a
// little for paint and for changes of speed. That has many hollows, so a fit starts with a smooth
// stand-in for it, and sharpens that.
#pragma once

#include "sim/study/plan/forecast.h"

typedef struct DwellFit {
    const Survey *survey;
    const FilmSpec *spec;
    const Forecast *forecast;
    const Passes *passes;
    Piece *pieces;
    double *dwells_s;    // for each piece; the fit starts from them
    double usual_s;      // the dwell that a flat wall would need
    double acceleration; // along a pass
    AsTaskProgress progress;
} DwellFit;

typedef struct Effort {
    double sharpness; // from 0, for the stand-in, to 1
    int evaluations;
    double fee; // for each piece that sprays, in the units of the prices in fit.c
} Effort;

#define FIT_EVALUATIONS 60
#define FIT_SMOOTH ((Effort){0, FIT_EVALUATIONS, 0})
#define FIT_SHARP ((Effort){1, FIT_EVALUATIONS, 0})

bool dwells_fit(const DwellFit *fit, Effort effort); // false if stopped, or out of memory
