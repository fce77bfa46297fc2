// Takes sampling noise out of a set of readings.
//
// A reading counts particles, so it scatters round the film's true thickness by Poisson's law. The
// readings' histogram is therefore the film's own, blurred in a known way. Undoing the blur gives
// the shares of area at each thickness, and for each reading the thickness that most likely lies
// behind it. Where noise is slight, these are the readings themselves.
#pragma once

#include <stdbool.h>

#define FILM_LEVELS 512

// The readings of about one thickness. Sums but the count are weighted by area.
typedef struct FilmLevel {
    double count, area, film, area_under, area_over;
} FilmLevel;

// Levels are even in the square root of the thickness, and so are equally many noises wide. Start
// with the specification and zeros.
typedef struct FilmLevels {
    double low_um, high_um; // NaN without a specification
    double step;            // doubles when a reading lies beyond the last level
    FilmLevel at[FILM_LEVELS];
} FilmLevels;

void film_levels_add(FilmLevels *levels, double film_um, double area_mm2);
FilmLevel film_levels_total(const FilmLevels *levels);

typedef struct FilmRange {
    double std_um, min_um, max_um;
    double under, within, over; // shares of the area; NaN without a specification
} FilmRange;

// Corrects the extremes and shares of the readings. `parcel` is the solids of the particles that
// they seem to count, in µm mm², and `alike` how many neighbours share their noise. False if
// memory runs out.
bool true_film_estimate(const FilmLevels *levels, double parcel, double alike, FilmRange *range);
