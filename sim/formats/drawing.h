// A flat drawing made of cubic curves, with y pointing down.
#pragma once

#include "sim/sim.h"

#define MAX_DRAWING_CURVES 1000000

typedef struct Point {
    double x, y;
} Point;

typedef struct Box {
    Point low, high;
} Box;

// Takes (x, y) to (a x + c y + e, b x + d y + f).
typedef struct Transform {
    double a, b, c, d, e, f;
} Transform;

#define NO_TRANSFORM ((Transform){1, 0, 0, 1, 0, 0})

// One that does not start where the last one ended begins a new stroke.
typedef struct Curve {
    Point points[4];
    double dot_width; // unless 0, it is a dot, and its points are all one
} Curve;

typedef struct Drawing {
    Curve *curves; // the owner frees them
    size_t count, capacity;
    Box page; // all zero if there is none
} Drawing;

Point point_between(Point from, Point to, double share);
Transform transform_shift(Point by);
Transform transform_chain(Transform outer, Transform inner);
Point transform_point(Transform transform, Point point);
Point curve_point(const Curve *curve, double t);
// The piece from a to b has the control points (a, a, a), (a, a, b), (a, b, b) and (b, b, b).
Point curve_blossom(const Curve *curve, double r, double s, double t);
double curve_steps(const Curve *curve, double tolerance); // even ones, whose chords stray no more

bool drawing_add(Drawing *drawing, Curve curve, AsError *error);
Box drawing_bounds(const Drawing *drawing, size_t first, size_t end); // of these curves
