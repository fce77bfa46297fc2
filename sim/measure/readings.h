// What a thickness gauge finds: sums over its readings, each weighted by the area it stands for.
#pragma once

#include "sim/measure/true_film.h"
#include "sim/measure/wetness.h"

#include <stdint.h>

// What has landed, averaged over the cans by their share of it. NaN if nothing has.
typedef struct LandedPaint {
    double parcel_mm3;  // of solids in one particle
    double g_per_mm3;   // of the dry film
    double noise_share; // see as_sim_noise_share
} LandedPaint;

typedef struct ReadingSums {
    FilmLevels levels;
    uint64_t count;
    double area, film, squared_film;
    double min_um, max_um;
    WetStats wet;
} ReadingSums;

// All NaN but the count if there are no readings.
typedef struct Readings {
    uint64_t count;
    double mean_um;
    FilmRange sampled; // as read, with the sampling noise in them
    FilmRange film;    // without it; NaN if the readings are too coarse to tell

    // Sampling noise: what the limited number of particles adds to one reading, as a standard
    // deviation, where the film is `typical_um` thick. That is the mean by paint instead of by
    // area, so bare paper does not lower it.
    double typical_um, noise_um;
    double parcel_um; // a reading's variance over its thickness

    double dry_g_m2;
    WetStats wet;      // as read
    double wet_max_um; // the wettest that a reading has been, without the noise
    double area_m2;
} Readings;

// How a reading stands to the specification.
typedef enum Verdict {
    VERDICT_NONE, // there is no specification, or no reading
    VERDICT_UNDER,
    VERDICT_WITHIN,
    VERDICT_OVER
} Verdict;

Verdict verdict_of(const FilmSpec *spec, double film_um); // NaN is no reading

ReadingSums readings_start(const FilmSpec *spec);
void readings_add(ReadingSums *sums, double film_um, double area_mm2);
Readings readings_finish(const ReadingSums *sums, LandedPaint paint);
void readings_withhold(Readings *readings); // all that depends on how finely the film was read
