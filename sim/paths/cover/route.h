// Joins passes into one path, and times it within the machine's limits.
//
// A dwell is the time for which a piece of a pass is to be sprayed. With a dwell of 0 the trigger
// is off, and the gun goes as fast as it may.
#pragma once

#include "sim/paths/cover/machine.h"
#include "sim/paths/cover/passes.h"

#define NO_PIECE SIZE_MAX

// Shares of the machine's acceleration, whose squares add up to less than 1.
#define SHARE_IN_BENDS 0.85
#define SHARE_ALONG 0.5

// A pose, and the leg from there to the next.
typedef struct Waypoint {
    GunPose pose;
    size_t piece; // NO_PIECE between passes
    bool sprays;
    double duration_s;
} Waypoint;

typedef struct Route {
    Waypoint *at;
    size_t count, room;
} Route;

// NOLINTBEGIN(bugprone-macro-parentheses): `leg` is a name that it declares
#define ROUTE_FOR_EACH_PIECE(route, leg)                                                           \
    for (const Waypoint *leg = (route)->at; leg && leg < (route)->at + (route)->count; leg++)      \
        if (leg->piece != NO_PIECE)
// NOLINTEND(bugprone-macro-parentheses)

// Replaces the route, which starts as zero and whose `at` the caller frees. Passes that never spray
// are left out. It is not timed yet.
bool route_join(Route *route, const Passes *passes, const double *dwells_s, const Space *space,
                const Layout *layout, AsError *error);

// Gives each leg its dwell, or more where the machine cannot go so fast. NULL is no dwells at all.
void route_time(Route *route, const double *dwells_s, const MachineLimits *machine);

double leg_length(const Waypoint *leg); // never quite 0
double route_duration_s(const Route *route);
double route_spraying_s(const Route *route);

// Sets the can's path and its rolls, which the caller frees, also after a failure. The path starts
// at the can's start_s.
bool route_give_to_can(const Route *route, const AsPaperDef *paper, AsCanDef *can, AsError *error);
