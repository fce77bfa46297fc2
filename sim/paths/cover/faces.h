// Sorts spots into faces, each of which one set of parallel planes can slice into passes.
//
// A face starts as a smooth piece of surface. Its planes are square to an axis that lies along as
// much of it as can be: a cylinder's own axis, or the short way across a plate. What faces along
// that axis, like the poles of a ball, is peeled off, and makes faces of its own in a later round.
#pragma once

#include "sim/paths/cover/spots.h"

typedef struct FaceSpot {
    Spot spot;
    double level;  // along the axis
    bool is_inner; // the surface goes on beside it, and is not this face's to cover
} FaceSpot;

typedef struct Face {
    FaceSpot *spots; // by level
    size_t count;
    AsVector axis;
    double pitch;
} Face;

typedef bool FaceVisitor(void *context, const Face *face);

// Visits the faces of the spots that are `wanted`, large ones first, but for the last few specks.
// `angle_deg` turns every axis about its face's normal. False if the visitor is, or memory runs
// out.
bool faces_visit(const Spots *spots, const bool *wanted, double angle_deg, FaceVisitor *visit,
                 void *context);
