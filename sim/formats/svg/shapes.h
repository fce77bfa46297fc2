// The outlines of SVG's paths and basic shapes.
#pragma once

#include "sim/formats/svg/pen.h"
#include "sim/formats/svg/syntax.h"

// Draws the scope's element, up to the first flaw in it.
typedef void SvgShape(const SvgScope *scope, Pen *pen);

SvgShape *svg_shape_of(const SvgElement *element); // NULL if it is no shape
