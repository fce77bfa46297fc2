// A run as its outputs see it: how far it has come, and what has been measured.
#pragma once

#include "sim/measure/frame_times.h"
#include "sim/measure/job_stats.h"
#include "sim/measure/plan_check.h"

#define INCOMPLETE_NOTE "incomplete: the run was cut short" // for formats that have comments

typedef struct Result {
    const AsScene *scene;  // in force
    const AsScene *loaded; // as its files have it, without the cans in the hand
    AsSim *sim;
    uint64_t frames;
    FrameTimes frame_times;
    bool is_edited, was_interrupted;
    bool is_finished; // the cans have stopped, the paint is at rest, and no timed change is ahead
    const char *why_incomplete; // such as "a signal ended the run"; NULL if it is complete
    Warnings warnings;
    const PlanNotes *plan; // that the run checks, or NULL

    FilmStats film;                // these five are set by result_measure
    AsFilmStats texels;            // of the whole paper
    PartStats parts[AS_MAX_PARTS]; // a mask has only its `info`
    JobStats job;
    PlanCheck plan_check;
} Result;

// For before a run: refuses one whose film could not be measured at its end.
bool result_check_ahead(const AsScene *scene, AsSim *sim, Warnings *warnings, AsError *error);

// Takes the figures, and adds warnings about them.
bool result_measure(Result *result, AsError *error);

bool result_measures_paper(const Result *result); // it has readings, and is no backdrop
