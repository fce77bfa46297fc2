// Fits a gun's fan and its amount of paint to a brush profile.
//
// A simulation is too slow and too noisy to search with, so the search uses a sketch in closed
// form. The gun that it finds is then simulated. If that is the best so far, the sketch is made to
// agree with it for the next search; if not, the next search takes shorter steps. The outcome, and
// its misfit, are always those of a simulation.
#pragma once

#include "sim/scene.h"
#include "sim/study/brush/curve.h"

// What is changed so that the right amount of paint lands.
typedef enum BrushAmount {
    AMOUNT_BY_DV50,  // the flow is known, so the profile tells the transfer efficiency
    AMOUNT_BY_SPEED, // the same, where the droplets' sizes are known too
    AMOUNT_BY_FLOW,
    AMOUNT_BY_FLOW_AND_DV50 // so that the loss grows with the distance as measured
} BrushAmount;

static inline bool brush_fits_dv50(BrushAmount amount) {
    return amount == AMOUNT_BY_DV50 || amount == AMOUNT_BY_FLOW_AND_DV50;
}

static inline bool brush_fits_flow(BrushAmount amount) {
    return amount == AMOUNT_BY_FLOW || amount == AMOUNT_BY_FLOW_AND_DV50;
}

typedef struct BrushProblem {
    const AsSimDef *scene;
    const AsCanDef *gun;
    const BrushProfile *profile; // whose passes have their distances and speeds
    BrushAmount amount;
    bool knows_cone, may_change_spread;
    int parcels; // in each trial
    AsTaskProgress progress;
} BrushProblem;

typedef struct FittedPass {
    BrushCurve curve;
    double middle; // among the measured positions
    double um_m;   // the area under the pass if all of the paint landed
    double efficiency;
    double rms_misfit, worst_misfit; // as shares of the peak; the first only where there is paint
} FittedPass;

typedef struct BrushFit {
    AsCanDef gun;
    FittedPass passes[MAX_BRUSH_PASSES];
    bool is_amount_bounded; // a setting that decides the amount ran into its bound
} BrushFit;

double brush_area_um_m(const AsCanDef *gun, double travel_speed); // if all of the paint landed

bool brush_fit(const BrushProblem *problem, BrushFit *fit, AsError *error);

double brush_fit_um_at(const BrushFit *fit, int pass, double position);
