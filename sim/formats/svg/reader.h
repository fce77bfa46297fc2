// Reads the outlines of what an SVG file shows.
#pragma once

#include "sim/formats/drawing.h"
#include "sim/io/warnings.h"

#include <stdio.h>

// The drawing starts out zeroed and gets at least one curve. Free its curves after a failure too.
bool svg_read(FILE *stream, const char *file, Drawing *drawing, Warnings *warnings, AsError *error);
