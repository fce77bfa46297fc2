// Where the nozzle may be: clear of every part and of the wall, and not shut in.
//
// A grid lies round the parts. Its nodes are open where there is room, and those that can be
// reached from its rim are the outside. A way from one place to another is a straight line if that
// is free, or else the shortest one through the outside's nodes, pulled taut.
#pragma once

#include "sim/base/vector.h"

typedef struct Space {
    const AsSim *sim;
    double clearance;
    AsVector low, high; // the grid's corners
    double step;
    int size[3];
    bool *is_outside;  // for each node
    int *hops, *queue; // room for a search
} Space;

typedef struct Corners {
    AsVector *at;
    size_t count, room;
} Corners;

// False if memory runs out. Free it then too.
bool space_survey(Space *space, const AsSim *sim, double clearance);
void space_free(Space *space);

bool space_admits(const Space *space, AsVector nozzle);
bool space_is_free(const Space *space, AsVector from, AsVector to);

// Between two places that are admitted. Gives both, and the corners between them.
bool space_find_way(const Space *space, AsVector from, AsVector to, Corners *way, AsError *error);
