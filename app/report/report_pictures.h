// The report's pictures, held in the page itself.
#pragma once

#include "render/render.h"
#include "sim/measure/result.h"

#include <stdio.h>

bool report_image(FILE *page, AsPicture picture, const char *description, AsError *error);
void report_heat_scale(FILE *page, double top_um);

// Figures of the whole paper. The map also marks the rectangle and the cross-sections.
bool report_painting(FILE *page, const Result *result, AsError *error);
bool report_thickness_map(FILE *page, const Result *result, AsError *error);
