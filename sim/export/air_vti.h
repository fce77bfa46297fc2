// The air on an even grid, as VTK ImageData for ParaView.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

// Points run along the world's x first, then y, then z.
typedef struct AirGrid {
    AsVector origin; // the first point
    double spacing;
    int size[3];
    double time_s;
    float (*velocities)[3];
    uint8_t *solid; // 1 in a part or behind the wall
} AirGrid;

size_t air_grid_points(const AirGrid *grid);
void write_air_vti(const AirGrid *grid, const Result *result, FILE *stream);
