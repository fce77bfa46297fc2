// Chooses the views that between them show a part's measured surface.
//
// Points are spread evenly over that surface, and small sketches of the mesh tell which of them
// each candidate shows. The view that shows most of those not yet seen is taken, again and again.
// The candidates look along the corners and the faces of a cube. For hollows there are cuts as
// well: through the part's middle, and just in front of what is still unseen.
#pragma once

#include "app/report/spec/sketch.h"
#include "sim/scene/gauge/part_area.h"

#define MOST_VIEWPOINTS 12

typedef struct Viewpoint {
    AsVector from; // a unit vector, towards the viewer
    double cut;    // what lies further than this along `from` is left out; INFINITY for nothing
} Viewpoint;

typedef struct Viewpoints {
    Viewpoint views[MOST_VIEWPOINTS]; // the cuts come last
    int count;
    double seen; // the share of the measured area that they show, and not edge-on
} Viewpoints;

// Each of x, y and z is -1, 0 or 1. The view is a little off a cube's diagonal, so that a box's
// near and far edges do not fall on each other.
Viewpoint viewpoint_at(int x, int y, int z);

bool viewpoints_choose(const PartArea *area, const AsPartDef *mesh, double measured_m2,
                       Viewpoints *chosen, AsError *error);

// An empty sketch of the framing, which must be from the view's side.
bool viewpoint_sketch(Viewpoint view, const Framing *framing, int width, int height, Sketch *sketch,
                      AsError *error);
