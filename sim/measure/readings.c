#include "sim/measure/readings.h"

#include <math.h>

#define NO_RANGE ((FilmRange){NAN, NAN, NAN, NAN, NAN, NAN})

// `way` is -1 for the lower one and 1 for the upper. NaN without a specification.
static double limit_um(const FilmSpec *spec, int way) {
    return spec->target_um > 0 ? spec->target_um * (1 + way * spec->tolerance_percent / 100)
                               : (double)NAN;
}

Verdict verdict_of(const FilmSpec *spec, double film_um) {
    if (film_um < limit_um(spec, -1)) {
        return VERDICT_UNDER;
    }
    if (film_um > limit_um(spec, 1)) {
        return VERDICT_OVER;
    }
    return spec->target_um > 0 && !isnan(film_um) ? VERDICT_WITHIN : VERDICT_NONE;
}

ReadingSums readings_start(const FilmSpec *spec) {
    return (ReadingSums){.levels = {.low_um = limit_um(spec, -1), .high_um = limit_um(spec, 1)},
                         .min_um = INFINITY};
}

void readings_add(ReadingSums *sums, double film_um, double area_mm2) {
    film_levels_add(&sums->levels, film_um, area_mm2);
    sums->count++;
    sums->area += area_mm2;
    sums->film += area_mm2 * film_um;
    sums->squared_film += area_mm2 * film_um * film_um;
    sums->min_um = film_um < sums->min_um ? film_um : sums->min_um;
    sums->max_um = film_um > sums->max_um ? film_um : sums->max_um;
}

static FilmRange sampled_range(const ReadingSums *sums, double mean_um) {
    FilmRange range = {sqrt(fmax(0, sums->squared_film / sums->area - mean_um * mean_um)),
                       sums->min_um,
                       sums->max_um,
                       NAN,
                       NAN,
                       NAN};
    if (!isnan(sums->levels.low_um)) {
        const FilmLevel all = film_levels_total(&sums->levels);
        range.under = all.area_under / all.area;
        range.over = all.area_over / all.area;
        range.within = fmax(0, all.area - all.area_under - all.area_over) / all.area;
    }
    return range;
}

Readings readings_finish(const ReadingSums *sums, LandedPaint paint) {
    Readings readings = {sums->count, NAN,       NO_RANGE, NO_RANGE,         NAN, NAN, NAN,
                         NAN,         sums->wet, NAN,      1e-6 * sums->area};
    if (sums->count == 0) {
        return readings;
    }
    const double mean_um = readings.mean_um = sums->film / sums->area;
    readings.film = readings.sampled = sampled_range(sums, mean_um);
    readings.dry_g_m2 = readings.wet_max_um = 0;
    if (sums->film > 0 && isnan(paint.parcel_mm3)) { // a loaded painting, whose noise is not known
        readings.dry_g_m2 = NAN;
        readings.wet_max_um = readings.wet.most.wettest_um;
    } else if (sums->film > 0) {
        readings.dry_g_m2 = 1000 * mean_um * paint.g_per_mm3;
        // Readings scatter as counts of smaller particles would, by Poisson's law. That raises the
        // mean by paint by one such particle's worth.
        const double parcel = 1000 * paint.parcel_mm3 * paint.noise_share;
        readings.parcel_um = parcel * (double)sums->count / sums->area;
        readings.typical_um = fmax(sums->squared_film / sums->film - readings.parcel_um, mean_um);
        readings.noise_um = sqrt(readings.typical_um * readings.parcel_um);
        readings.film.std_um = sqrt(mean_um * (readings.typical_um - mean_um));
        if (!true_film_estimate(&sums->levels, parcel, 1 / paint.noise_share, &readings.film)) {
            readings.film = NO_RANGE;
        }
        // Noise lifts the wettest reading as it does the thickest. Flow smooths it away.
        const bool has_run = readings.wet.run_mm2 > 0;
        readings.wet_max_um = readings.wet.most.wettest_um *
                              (has_run ? 1 : readings.film.max_um / readings.sampled.max_um);
    }
    return readings;
}

void readings_withhold(Readings *readings) {
    readings->film = NO_RANGE;
    readings->wet_max_um = NAN;
}
