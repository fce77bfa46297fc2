// Where a can's jet lies, which tells where the air is worth looking at.
#pragma once

#include "render/air/obstacles.h"

typedef struct AsJetSpan {
    AsVec3 nozzle, axis;
    float length; // to the surface that it is aimed at
} AsJetSpan;

AsJetSpan as_jet_span(const AsSim *sim, const AsObstacles *obstacles, int can);
