// What a can is aimed at: how far away that is, and how flat.
#pragma once

#include "sim/air/blast.h"

// How far along the axis the spray meets a surface. The mean leans to the nearer ones.
float as_length_for(const AsAirSolve *scene, const AsBlast *blast);

// For a problem that has all else.
void as_find_flatness(AsAirProblem *problem, const AsAirSolve *scene, const AsBlast *blast);

// Whether surfaces stand all round the place where a can is aimed.
bool as_is_aimed_into_hollow(const AsAirSolve *scene, AsVec3 nozzle, AsVec3 axis);
