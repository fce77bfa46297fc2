// Turns a drawing into the path of a can that traces it on the paper.
#pragma once

#include "sim/formats/drawing.h"

typedef enum TracingFit {
    FIT_DRAWING,
    FIT_PAGE
} TracingFit;

typedef struct Tracing {
    double speed, standoff;
    TracingFit fit;
} Tracing;

#define DEFAULT_TRACING ((Tracing){.speed = 0.3, .standoff = 0.1, .fit = FIT_DRAWING})

// Sets the can's path, which starts at its start_s and which the caller frees. The drawing has at
// least one curve.
bool trace_drawing(const Drawing *drawing, const Tracing *tracing, const AsPaperDef *paper,
                   AsCanDef *can, AsError *error);
