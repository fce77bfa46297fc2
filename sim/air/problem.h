// Sets up a can's box, on the host: its place and size, its own jet, and the other cans' jets.
#pragma once

#include "sim/air/views.h"

// The air that a can blows, at one moment.
typedef struct AsBlast {
    AsVec3 origin, axis;
    AsVec3 wide;           // along a fan
    float origin_distance; // behind the nozzle
    AsJet jet;             // that one parcel feels
    float jets;            // so many of those share its thrust
    float fan_reach;       // radians from the axis to the outermost of them
    float cone;            // radians from a jet's axis to the rim of its spray
} AsBlast;

// For blasts[own], of all that blow. `scene` has the host's view of the parts.
AsAirProblem as_air_problem(const AsAirSolve *scene, const AsBlast *blasts, int count, int own);
