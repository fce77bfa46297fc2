// Cuts a triangle into convex pieces, in its own plane.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct AsFlatPoint {
    double x, y;
} AsFlatPoint;

// What another triangle leaves on this one: with two corners a line to cut along, and with three,
// anticlockwise, an area to cut away.
typedef struct AsMark {
    AsFlatPoint corners[3];
    int count;
} AsMark;

// Whether the mark reaches more than `depth` into a convex outline. A negative depth allows a gap.
bool as_mark_reaches(const AsMark *mark, const AsFlatPoint *outline, int count, double depth);

// Takes one triangle of a piece, anticlockwise. Returns false to stop the cutting.
typedef bool AsPieceVisitor(void *context, const AsFlatPoint corners[3]);

// Cuts off nothing that is thinner than `slack`. Reorders the marks; false if it was stopped.
bool as_cut_into_pieces(const AsFlatPoint corners[3], AsMark *marks, size_t count, double slack,
                        AsPieceVisitor *visit, void *context);
