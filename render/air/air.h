// Shows the air over a finished picture. It only reads the simulation, and is the same host code
// for both back ends.
#pragma once

#include "render/air/slice.h"
#include "render/air/streaks.h"

// Start from a zeroed one. Nothing is allocated until the air is shown.
typedef struct AsAirPainter {
    AsStreaks *streaks;
    AsSlice *slice;
} AsAirPainter;

bool as_paint_air(AsAirPainter *painter, AsSim *sim, const AsViewStyle *style, AsEasel easel,
                  AsError *error);
void as_air_painter_destroy(AsAirPainter *painter);
