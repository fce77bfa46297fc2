// Judges a plan by an ordinary run of it: the share of the reachable surface that is within the
// specification, by the same readings as every other figure.
#pragma once

#include "sim/measure/readings.h"
#include "sim/paths/cover/aim.h"
#include "sim/scene/state.h"

// What the planner has to say of its plan.
typedef struct PlanNotes {
    const Aiming *aiming; // tells what can be reached
    int passes;
    double spacing;
    double slowest, fastest; // of the nozzle while it sprays
    double expected;         // share within the specification
    bool is_strained;        // the machine could often go no faster
} PlanNotes;

typedef struct PlanCheck {
    double area_m2[REACHES];    // of the measured surface
    AsVector example[REACHES];  // a place on it
    Readings readings;          // of what can be reached
    const char *why_no_verdict; // NULL if there is one
    bool is_good;
} PlanCheck;

// A run that is incomplete or too noisy proves nothing, so its plan is never good.
bool plan_check(const PlanNotes *notes, const AsScene *scene, AsSim *sim, bool is_complete,
                PlanCheck *check, AsError *error);

double plan_check_share(const PlanCheck *check, Reach reach); // of the measured surface

// Of what cannot be reached, and of a plan that is not good.
void warnings_check_plan(Warnings *warnings, const PlanNotes *notes, const PlanCheck *check,
                         const AsScene *scene);
