// Puts another can's jet into a box, as forces on a few cells.
#pragma once

#include "sim/air/blast.h"

// Their thrusts are left in SI units, over the air's density.
void as_add_pushes(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast);
