// Sets up a can's box, on the host: its place and size, its own jet, and the other cans' jets.
#pragma once

#include "sim/air/blast.h"

// For blasts[own], of all that blow. `scene` has the host's view of the parts.
AsAirProblem as_air_problem(const AsAirSolve *scene, const AsBlast *blasts, int count, int own);
