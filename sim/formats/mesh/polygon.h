// Cuts a polygon into triangles that cover it exactly.
#pragma once

#include "sim/sim.h"

// Takes the polygon as a fan of `corners` - 2 triangles round its first corner, and rewrites those.
// It may be concave, have corners in line or repeated, and have holes that are joined to its
// outline. False if memory runs out.
bool polygon_triangulate(const AsVector *vertices, uint32_t (*fan)[3], uint32_t corners);
