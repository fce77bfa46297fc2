// The built-in path: parallel passes, to and fro, over a rectangle on the paper.
#pragma once

#include "sim/paths/tracing.h"

typedef struct Raster {
    double center[2]; // right and up from the paper's middle
    double size[2];   // 0 is the whole paper
    double spacing;   // or AS_AUTO
    double angle_deg; // of the first pass, anticlockwise from the paper's right
} Raster;

#define DEFAULT_RASTER ((Raster){.spacing = AS_AUTO})

static inline double raster_spacing(const Raster *raster) {
    return raster->spacing == AS_AUTO ? 0.02 : raster->spacing;
}

// Sets the can's path and its rolls, which the caller frees, also after a failure. The path starts
// at the can's start_s.
bool raster_plan(const Raster *raster, const Tracing *tracing, const AsPaperDef *paper,
                 AsCanDef *can, AsError *error);
