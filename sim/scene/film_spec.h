// Where the film is measured, and what it should be: the [film] section, and a part's film_ keys.
#pragma once

#include "sim/sim.h"

#include <math.h>

typedef struct FilmSpec {
    double center[2]; // right and up from the paper's middle
    double size[2];   // 0 is the whole paper
    double gauge_mm;
    double target_um; // 0 is no specification
    double tolerance_percent;
    double within_percent; // of the reachable surface, for a plan to be good
    double run_limit_um;   // of wet film; 0 is none
} FilmSpec;

#define DEFAULT_FILM_SPEC ((FilmSpec){.gauge_mm = 5, .tolerance_percent = 20, .within_percent = 95})

// In the scene's axes.
typedef struct PartRegion {
    AsVector center; // NaN is the part's middle
    AsVector size;   // infinite for all of it
    AsVector facing; // NaN is any way
    double facing_deg;
} PartRegion;

#define DEFAULT_PART_REGION                                                                        \
    ((PartRegion){{NAN, NAN, NAN}, {INFINITY, INFINITY, INFINITY}, {NAN, NAN, NAN}, 45})

static inline bool part_region_is_all(const PartRegion *region) {
    return isinf(region->size.x) && isnan(region->facing.x);
}
