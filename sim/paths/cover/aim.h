// From where a place can be sprayed: along its normal if that is free, or else with a tilt.
#pragma once

#include "sim/paths/cover/space.h"
#include "sim/paths/cover/spots.h"

#define MOST_TILT_DEG 60
#define GOOD_TILT_DEG 45 // beyond it, most of the spray slides past

typedef struct Aiming {
    Space space;
    double standoff;
    double lift; // off the surface, from where a line of sight starts
} Aiming;

// What the gun points at. Past an edge that is in the air, and `seen` is the surface nearest to it.
typedef struct AimPoint {
    AsVector place, normal;
    AsVector seen; // lifted
} AimPoint;

// From the best case to the worst.
typedef enum Reach {
    REACHED,
    GLANCED, // only with more than a good tilt; it gets passes, but no promise
    CRAMPED, // it is in sight only from where the nozzle has no room, or cannot get to
    HIDDEN,  // a part or the wall is in the way at every tilt
    REACHES
} Reach;

Reach aim_reach(const Aiming *aiming, AsVector place, AsVector normal);

// `out` is the unit direction from the target to the nozzle.
bool aim_is_usable(const Aiming *aiming, const AimPoint *target, AsVector out);

// `out` comes in as the choice for the target before, or as zero. False if there is none.
bool aim_choose(const Aiming *aiming, const AimPoint *target, AsVector *out);
