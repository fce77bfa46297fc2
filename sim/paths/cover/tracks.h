// Follows the lines in which a plane cuts a face.
//
// A track is walked in small steps, each of which settles on the plane and on the tangent plane of
// the nearest spot. So it goes straight on past an edge, for as long as the spray would still reach
// the face, and bridges holes that are smaller than the spray.
#pragma once

#include "sim/paths/cover/aim.h"
#include "sim/paths/cover/faces.h"
#include "sim/paths/cover/layout.h"

typedef struct Track {
    AimPoint *targets; // half of the layout's step apart, near enough
    size_t count;
    bool is_loop; // the first target follows the last
} Track;

typedef bool TrackVisitor(void *context, Track track);

// False if the visitor is, or memory runs out.
bool tracks_visit(const Face *face, double level, const Layout *layout, const Aiming *aiming,
                  TrackVisitor *visit, void *context);
