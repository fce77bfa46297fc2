// Where the stencil lies on the paper.
#pragma once

#include "sim/sim.h"

typedef struct AsStencilPlace {
    double center[2], size[2]; // never AS_AUTO
    double cosine, sine;
} AsStencilPlace;

AsStencilPlace as_stencil_place(const AsPaperDef *paper); // which has a stencil

// From metres right and up from the paper's middle, to shares of the stencil's width and height
// from its top left corner. False if the point is beside the stencil.
bool as_point_on_stencil(const AsStencilPlace *place, double right, double up, double shares[2]);
