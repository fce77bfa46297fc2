// Runs a route in the simulator, to learn what it lays.
//
// Film is nearly linear in the time spent on each piece of a path. A piece's footprint is the paint
// that a second on it gives each spot. Parcels are numbered in the order of their birth, so one run
// with its hits recorded gives the footprints of all pieces.
#pragma once

#include "sim/paths/cover/route.h"
#include "sim/scene/cover/survey.h"

typedef struct Deposit {
    uint32_t spot;
    float mm3_s; // of solids
} Deposit;

typedef struct Footprint {
    Deposit *at;
    size_t count, room;
} Footprint;

double footprint_mm3_s(const Footprint *footprint); // on all spots

// Of a pass.
typedef struct Piece {
    Footprint footprint;
    double length;          // of the nozzle's way
    double fastest_s;       // the dwell that the machine needs, or 0 at the end of a pass
    double least_s, most_s; // that a fit may give it
} Piece;

typedef struct Rehearsal {
    const AsScene *scene;
    int can;
    const Survey *survey;
    const Route *route;
    uint64_t seed;
    double parcels; // in all
} Rehearsal;

// With this can alone. Fills in the footprints of the pieces that spray, which start as zero.
bool rehearse_footprints(const Rehearsal *rehearsal, Piece *pieces, AsError *error);

// With the whole scene, as an ordinary run would go.
bool rehearse_film(const Rehearsal *rehearsal, double *film_um, AsError *error);

// What `auto` would choose as the can's rate. Nothing is run.
bool rehearse_rate(const Rehearsal *rehearsal, double *rate, AsError *error);
