// One try at a plan: a layout's passes, their footprints, and the dwells and the route that suit
// the specification best.
#pragma once

#include "sim/study/plan/fit.h"

typedef struct PlanJob {
    const AsScene *scene;
    int can;
    Survey survey;
    Forecast forecast; // of the draft that was fitted last
} PlanJob;

typedef struct PlanDraft {
    Layout layout;
    Passes passes;
    Piece *pieces;
    double *dwells_s;
    size_t piece_count;
    double usual_s; // the dwell that a flat wall would need
    double strain;  // the mean piece's fastest dwell over that; near 1, the machine is too slow
    Route route;
    double expected; // share of the reachable area that is within the specification
} PlanDraft;

// Lays the passes, and finds how fast they can be taken. Free the draft after a failure too.
bool plan_draft_lay(PlanDraft *draft, const PlanJob *job, Layout layout, AsError *error);
void plan_draft_free(PlanDraft *draft);

// Measures the footprints of the passes that were laid last, and fits all dwells.
bool plan_draft_rehearse(PlanDraft *draft, const PlanJob *job, AsError *error);

// Lays more passes where the forecast is thin, and keeps them if they help.
bool plan_draft_touch_up(PlanDraft *draft, const PlanJob *job, AsError *error);

// Runs the route as it is, takes what the forecast did not foresee into its base, and fits again.
bool plan_draft_correct(PlanDraft *draft, const PlanJob *job, AsError *error);
