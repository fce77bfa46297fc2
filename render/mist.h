// Decides how the mist looks: which layer a can's particles go to, and how much each one hides.
#pragma once

#include "render/lens.h"
#include "render/palette.h"

typedef struct AsStream {
    AsColor color;
    double rate, abundance;
} AsStream;

typedef struct AsMistPlan {
    AsModel model;
    AsStream streams[AS_MAX_CANS]; // one for each can
    int stream_count;
    AsMistColoring coloring;
    double density; // 1, or less where the paper matters more
    AsPalette palette;

    // Of the frame being drawn.
    float reference_depth;
    double stream_cells; // how many cells' area a stream hides
} AsMistPlan;

// How many layers the cans need, as long as they stay as they are and go by their paint.
int as_mist_layers_needed(const AsSim *sim);

// The layout of the layers for a picture, without their memory, number or colours.
AsMistCells as_mist_cells(const AsSim *sim, int width, int height);

// Brings the plan up to date for one frame with up to `room` layers. A ramp needs them all.
void as_mist_plan(AsMistPlan *plan, const AsSim *sim, const AsViewStyle *style, int room);

// Colours `cells` for one frame, and returns the view that fills them. It points to `plan`.
AsMistView as_mist_view(AsMistPlan *plan, const AsLens *lens, float paper_size, AsMistCells *cells);
