// Cuts a shape's outline down to what its clips leave in sight.
#pragma once

#include "sim/formats/drawing.h"

typedef struct Edge {
    Point from, to;
    bool ends_shape, is_even_odd; // the latter is the shape's rule for what is inside
} Edge;

// The area inside some shapes, and inside every outer clip too. Start from {0}.
typedef struct Clip {
    Drawing outline;
    Edge *edges; // the outline in short straight pieces
    size_t edge_count, edge_room;
    const struct Clip *outer;
} Clip;

// These two take the drawing's curves from `first` on as one shape.
bool clip_add_shape(Clip *clip, const Drawing *drawing, size_t first, bool is_even_odd,
                    AsError *error);
void clip_free(Clip *clip);

typedef struct Clipping {
    const Clip *clip;
    bool is_filled, is_even_odd; // a fill also has an edge where a clip cuts through it
    double *work;                // counts for the whole file, which has a limit
    AsError *error;
} Clipping;

bool clip_shape(const Clipping *clipping, Drawing *drawing, size_t first);
