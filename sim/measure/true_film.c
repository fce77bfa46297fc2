// The blur is undone by expectation maximisation, known in optics as Richardson-Lucy: share out
// each level's readings among the thicknesses that could have given them, add the shares up, and
// repeat.
#include "sim/measure/true_film.h"

#include <math.h>
#include <stdlib.h>

#define FIRST_STEP 1e-6
#define ROUNDS 400        // leaves an even film a twentieth of the noise wide
#define LEAST_LOG (-18.0) // of a likelihood that counts: six standard deviations
#define NO_SHARE 1e-30    // keeps products clear of denormal numbers, which are slow

// A thickness that only a few readings speak for is taken for chance, unless the odds of that are
// lower still.
#define FEW_READINGS 4
#define ODDS_OF_A_FLAW 0.003

#define LEAST_BARE_SHARE 0.2 // of the readings of 0, for the film to be bare in places
#define BARE 0.1             // of a particle in a reading

static void add_level(FilmLevel *to, FilmLevel from) {
    *to = (FilmLevel){to->count + from.count, to->area + from.area, to->film + from.film,
                      to->area_under + from.area_under, to->area_over + from.area_over};
}

void film_levels_add(FilmLevels *levels, double film_um, double area_mm2) {
    const double root = sqrt(film_um);
    levels->step = levels->step > 0 ? levels->step : FIRST_STEP;
    while (root >= FILM_LEVELS * levels->step && isfinite(levels->step)) {
        levels->step *= 2;
        for (int i = 1; i < FILM_LEVELS; i++) {
            add_level(&levels->at[i / 2], levels->at[i]);
            levels->at[i] = (FilmLevel){0};
        }
    }
    add_level(&levels->at[(int)fmin(root / levels->step, FILM_LEVELS - 1)],
              (FilmLevel){1, area_mm2, area_mm2 * film_um, film_um < levels->low_um ? area_mm2 : 0,
                          film_um > levels->high_um ? area_mm2 : 0});
}

FilmLevel film_levels_total(const FilmLevels *levels) {
    FilmLevel total = {0};
    for (int i = 0; i < FILM_LEVELS; i++) {
        add_level(&total, levels->at[i]);
    }
    return total;
}

typedef struct Estimate {
    const FilmLevels *levels;
    double area;
    double few;                               // readings, that may have strayed together
    int count;                                // of the levels, up to the highest reading's
    double film_um[FILM_LEVELS];              // that each stands for
    double shares[FILM_LEVELS];               // of the true film's area
    int first[FILM_LEVELS], end[FILM_LEVELS]; // the true levels that could give a level's readings
    float likelihoods[FILM_LEVELS][FILM_LEVELS]; // that they do
} Estimate;

// Poisson's law, over its value for a film just as thick as the reading.
static double log_likelihood(double read, double truth) {
    return read > 0 ? read * log(truth / read) + read - truth : -truth;
}

static void list_likelihoods(Estimate *estimate, int level, double parcel) {
    const FilmLevel *readings = &estimate->levels->at[level];
    const double particles_per_um = readings->area / readings->count / parcel;
    for (int i = 0; i < estimate->count; i++) {
        const double log_odds = log_likelihood(particles_per_um * estimate->film_um[level],
                                               particles_per_um * estimate->film_um[i]);
        if (log_odds > LEAST_LOG || i == level) {
            estimate->likelihoods[level][i] = (float)exp(log_odds);
            estimate->first[level] = estimate->end[level] == 0 ? i : estimate->first[level];
            estimate->end[level] = i + 1;
        }
    }
}

// Of a level's readings, under the present shares.
static double chance(const Estimate *estimate, int level) {
    double sum = 0;
    for (int i = estimate->first[level]; i < estimate->end[level]; i++) {
        sum += estimate->shares[i] * estimate->likelihoods[level][i];
    }
    return sum;
}

static void share_out(Estimate *estimate) {
    double gains[FILM_LEVELS] = {0};
    for (int level = 0; level < estimate->count; level++) {
        const double weight = estimate->levels->at[level].area / estimate->area /
                              fmax(chance(estimate, level), NO_SHARE);
        for (int i = estimate->first[level]; i < estimate->end[level]; i++) {
            gains[i] += weight * estimate->likelihoods[level][i];
        }
    }
    for (int i = 0; i < estimate->count; i++) {
        estimate->shares[i] = fmax(estimate->shares[i] * gains[i], NO_SHARE);
    }
}

// The mean thickness behind one of a level's readings, as the other readings see it: with a say of
// their own, a few stray readings would vouch for themselves. One that nothing else explains is a
// real flaw.
static double truth_behind(const Estimate *estimate, int level) {
    const FilmLevel *readings = &estimate->levels->at[level];
    const double own_share = readings->area / readings->count / estimate->area;
    const double whole = chance(estimate, level);
    double weights = ODDS_OF_A_FLAW * own_share, sum = weights * estimate->film_um[level];
    for (int i = estimate->first[level]; i < estimate->end[level]; i++) {
        const double likelihood = estimate->likelihoods[level][i];
        const double others =
            estimate->shares[i] * fmax(1 - estimate->few * own_share * likelihood / whole, 0);
        weights += others * likelihood;
        sum += others * likelihood * estimate->film_um[i];
    }
    return sum / weights;
}

// A thin film gives readings of 0 too.
static bool has_bare_places(const Estimate *estimate, double parcel) {
    const FilmLevel *zeros = estimate->levels->at;
    double share = 0;
    for (int i = 0; i < estimate->count; i++) {
        const bool is_bare = estimate->film_um[i] * zeros->area / zeros->count < BARE * parcel;
        share += is_bare ? estimate->shares[i] : 0;
    }
    const double vouched = estimate->few * zeros->area / zeros->count;
    return share * estimate->area > LEAST_BARE_SHARE * zeros->area + vouched;
}

// A level's own mean would blunt the extremes, so the outermost readings move by what their levels
// do.
static void find_extremes(const Estimate *estimate, double parcel, FilmRange *range) {
    double lowest = INFINITY, highest = 0;
    for (int level = 0; level < estimate->count; level++) {
        if (estimate->levels->at[level].count > 0) {
            const double truth = truth_behind(estimate, level);
            const double shift = truth - estimate->film_um[level];
            lowest = fmin(lowest, isinf(lowest) ? range->min_um + shift : truth);
            highest = fmax(highest, level + 1 == estimate->count ? range->max_um + shift : truth);
        }
    }
    range->min_um = range->min_um == 0 && has_bare_places(estimate, parcel) ? 0 : lowest;
    range->max_um = highest;
}

static void find_shares(const Estimate *estimate, FilmRange *range) {
    const FilmLevels *levels = estimate->levels;
    double under = 0, within = 0, over = 0;
    for (int i = 0; i < estimate->count; i++) {
        const FilmLevel *level = &levels->at[i];
        const double film_um = estimate->film_um[i];
        const double below =
            level->count > 0 ? level->area_under / level->area : film_um < levels->low_um;
        const double above =
            level->count > 0 ? level->area_over / level->area : film_um > levels->high_um;
        under += estimate->shares[i] * below;
        within += estimate->shares[i] * fmax(1 - below - above, 0);
        over += estimate->shares[i] * above;
    }
    // Beyond the extremes lies only what stray readings have vouched for.
    under = range->min_um < levels->low_um ? under : 0;
    over = range->max_um > levels->high_um ? over : 0;
    within = range->min_um <= levels->high_um && range->max_um >= levels->low_um ? within : 0;
    const double all = under + within + over;
    range->under = under / all;
    range->within = within / all;
    range->over = over / all;
}

bool true_film_estimate(const FilmLevels *levels, double parcel, double alike, FilmRange *range) {
    Estimate *estimate = calloc(1, sizeof *estimate);
    if (!estimate) {
        return false;
    }
    estimate->levels = levels;
    estimate->few = FEW_READINGS * alike;
    estimate->area = film_levels_total(levels).area;
    for (int i = 0; i < FILM_LEVELS; i++) {
        const FilmLevel *level = &levels->at[i];
        estimate->count = level->count > 0 ? i + 1 : estimate->count;
        estimate->film_um[i] =
            level->count > 0 ? level->film / level->area : pow((i + 0.5) * levels->step, 2);
        estimate->shares[i] = 1.0 / FILM_LEVELS;
    }
    for (int level = 0; level < estimate->count; level++) {
        if (levels->at[level].count > 0) {
            list_likelihoods(estimate, level, parcel);
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        share_out(estimate);
    }
    find_extremes(estimate, parcel, range);
    if (!isnan(levels->low_um)) {
        find_shares(estimate, range);
    }
    free(estimate);
    return true;
}
