// Where the paint went, by weight and by droplet size.
#pragma once

#include "sim/scene/state.h"

// In grams. The first five are solids, and all seven add up to what was used.
typedef struct PaintBalance {
    double landed, masked, missed, expired, airborne, solvent, propellant;
} PaintBalance;

PaintBalance paint_balance(const AsScene *scene, const AsSim *sim);

typedef struct Percentiles {
    double dv10_um, dv50_um, dv90_um;
} Percentiles;

Percentiles size_percentiles(const AsSizes *sizes, bool landed);

// Droplets of one range of diameters at the nozzle.
typedef struct SizeClass {
    double from_um, to_um;
    double emitted_share, landed_share; // of all the solids emitted
    double efficiency, efficiency_error;
} SizeClass;

// Pools this many of the library's bins into each class, and leaves out the empty ones. Returns the
// number of classes.
int size_classes(const AsSizes *sizes, int bins, SizeClass classes[AS_SIZE_BINS]);
