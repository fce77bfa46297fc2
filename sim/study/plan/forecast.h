// The film that a set of dwells is expected to give each spot: the sum of the footprints, each
// times its dwell. Hits are few, so those on a spot's neighbours count too.
#pragma once

#include "sim/study/plan/rehearsal.h"

typedef struct Forecast {
    const Survey *survey;
    double *film_um;
    double *base_um;    // what the footprints do not account for
    double *um_per_mm3; // of solids on the spot and its neighbours
    double *scratch;
    double own_weight; // of a spot's hits, on top of theirs
} Forecast;

// False if memory runs out.
bool forecast_start(Forecast *forecast, const Survey *survey, const FilmSpec *spec);
void forecast_free(Forecast *forecast);

void forecast_update(const Forecast *forecast, const Passes *passes, const Piece *pieces,
                     const double *dwells_s);

// Of the area that is reached.
double forecast_share_within(const Forecast *forecast, const FilmSpec *spec);

// Over a spot and its neighbours, weighted as their hits are.
double forecast_sum_round(const Forecast *forecast, size_t spot, const double *values);
