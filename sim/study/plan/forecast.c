#include "sim/study/plan/forecast.h"

#include <stdlib.h>

// Beside a dozen neighbours of weight 1. Less would hide the thick rims of edges, but a tolerance
// under 20 % needs the noise to be lower.
#define OWN_WEIGHT 30

double forecast_sum_round(const Forecast *forecast, size_t spot, const double *values) {
    const Spots *spots = &forecast->survey->spots;
    double sum = forecast->own_weight * values[spot];
    for (uint32_t i = spots->starts[spot]; i < spots->starts[spot + 1]; i++) {
        sum += values[spots->neighbours[i]];
    }
    return sum;
}

bool forecast_start(Forecast *forecast, const Survey *survey, const FilmSpec *spec) {
    const size_t count = survey->spots.count;
    double *all = calloc(4 * count + 1, sizeof *all);
    if (!all) {
        return false;
    }
    *forecast =
        (Forecast){.survey = survey,
                   .film_um = all,
                   .base_um = all + count,
                   .um_per_mm3 = all + 2 * count,
                   .scratch = all + 3 * count,
                   .own_weight = OWN_WEIGHT * fmin(pow(spec->tolerance_percent / 20, 3), 1)};
    for (size_t i = 0; i < count; i++) {
        forecast->scratch[i] = survey->spots.at[i].area;
    }
    for (size_t i = 0; i < count; i++) {
        forecast->um_per_mm3[i] = 1e-3 / forecast_sum_round(forecast, i, forecast->scratch);
    }
    return true;
}

void forecast_free(Forecast *forecast) {
    free(forecast->film_um);
}

void forecast_update(const Forecast *forecast, const Passes *passes, const Piece *pieces,
                     const double *dwells_s) {
    const size_t count = forecast->survey->spots.count;
    double *solids_mm3 = memset(forecast->scratch, 0, count * sizeof *solids_mm3);
    for (size_t piece = 0; piece < passes->pose_count; piece++) {
        const Footprint *footprint = &pieces[piece].footprint;
        const double dwell_s = dwells_s[piece];
        for (size_t i = 0; dwell_s > 0 && i < footprint->count; i++) {
            solids_mm3[footprint->at[i].spot] += dwell_s * footprint->at[i].mm3_s;
        }
    }
    for (size_t i = 0; i < count; i++) {
        forecast->film_um[i] =
            forecast->base_um[i] +
            forecast->um_per_mm3[i] * forecast_sum_round(forecast, i, solids_mm3);
    }
}

double forecast_share_within(const Forecast *forecast, const FilmSpec *spec) {
    const Survey *survey = forecast->survey;
    double within = 0;
    for (size_t i = 0; i < survey->spots.count; i++) {
        const double error_percent = 100 * fabs(forecast->film_um[i] / spec->target_um - 1);
        if (survey->reaches[i] == REACHED && error_percent <= spec->tolerance_percent) {
            within += survey->spots.at[i].area;
        }
    }
    return within / survey_area(survey, REACHED);
}
