// What a planner of paths knows of a scene: the measured surface of its parts as spots, and which
// of those one can's nozzle can reach. A spot is a reading of the gauge, or of a larger one where
// there would be too many.
#pragma once

#include "sim/paths/cover/aim.h"
#include "sim/paths/cover/layout.h"
#include "sim/scene/gauge/part_gauge.h"

typedef struct Survey {
    AsSim *sim; // the parts, with no cans
    Spots spots;
    Reach *reaches;                // of each spot
    bool *is_sprayable;            // reached, or glanced
    int *cell_spots[AS_MAX_PARTS]; // for each cell of film, or NOT_MEASURED; NULL for a mask
    FilmSpec gauge;                // whose readings the spots are
    Aiming aiming;
    Layout layout; // that suits the can
} Survey;

// Free it after a failure too. An error names the setting at fault.
bool survey_make(Survey *survey, const AsScene *scene, int can, AsError *error);
void survey_free(Survey *survey);

double survey_area(const Survey *survey, Reach worst); // of the spots with that reach or better

// The film on each spot, in a simulation of the same parts.
bool survey_read_film(const Survey *survey, const AsScene *scene, AsSim *sim, double *film_um,
                      AsError *error);
