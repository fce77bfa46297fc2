// Draws lines, curves and arcs as SVG gives them.
#pragma once

#include "sim/formats/drawing.h"

// After a failure it draws nothing more, and `error` says why.
typedef struct Pen {
    Drawing *drawing;
    Transform transform;
    bool fills;       // and so joins the ends of each line that goes round some area
    double dot_width; // a line that is shorter than this is a dot, as round or square caps make it

    Point at, start;    // before the transform
    size_t first_curve; // of the line from `start`
    bool is_down;
    AsError *error;
    bool failed;
} Pen;

void pen_move(Pen *pen, Point to); // ends the line so far: call it after the last one too
void pen_line(Pen *pen, Point to);
void pen_quadratic(Pen *pen, Point control, Point to);
void pen_cubic(Pen *pen, Point first_control, Point second_control, Point to);
void pen_rectangle(Pen *pen, Point corner, Point size, Point radii);

// Of the four arcs of an ellipse that join two points, the flags pick one. Radii too small grow.
void pen_arc(Pen *pen, Point radii, double tilt_deg, bool is_large, bool is_clockwise, Point to);
