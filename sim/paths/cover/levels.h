// Where along a face's axis its planes lie, so that passes are evenly spaced along the surface.
#pragma once

#include "sim/paths/cover/faces.h"
#include "sim/paths/cover/layout.h"

typedef bool LevelVisitor(void *context, double level);

// Past an open edge there are as many more as still reach the face with their spray. False if the
// visitor is, or memory runs out.
bool levels_visit(const Face *face, const Layout *layout, LevelVisitor *visit, void *context);
