// The dry film in the heat map's colours.
#pragma once

#include "render/render.h"
#include "sim/measure/result.h"

#include <stdio.h>

// The top of the colour scale: a round figure that holds the highest reading and the specification.
double thickness_scale_top(const FilmSpec *spec, double highest_um);

// That of the whole paper, whose highest reading may lie outside the rectangle.
bool thickness_find_top(const Result *result, double *top_um, AsError *error);

// The whole paper, stretched over `columns` by `rows` pixels in the picture's top left corner.
bool thickness_draw(AsSim *sim, double top_um, AsPicture picture, int columns, int rows,
                    AsError *error);

// The paper with its scale below. A failed write is left in the stream's error flag.
bool write_thickness_png(const Result *result, FILE *stream,
                         AsError *error); // after result_measure
