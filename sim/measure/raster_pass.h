// A raster's passes merge into one coat, which says nothing of their width. This sprays one apart.
#pragma once

#include "sim/measure/part_stats.h"

// If the scene's only can paints a raster, gives `film` the width of one pass, and the overlap.
bool raster_pass_measure(const AsScene *scene, FilmStats *film, AsError *error);

// The same for a part, as if it were flat and square to the can at the middle of its paint.
bool raster_pass_measure_part(const AsScene *scene, PartPattern *pattern, AsError *error);
