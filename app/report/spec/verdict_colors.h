// Surfaces in sketches, each reading in the colour of how it stands to the specification.
#pragma once

#include "app/report/spec/sketch.h"
#include "sim/measure/result.h"

// By Verdict. They differ in lightness and from blue to yellow, and not only from red to green.
extern const AsColor verdict_colors[4];
extern const AsColor cut_color; // of the inside of a part that is cut open

// Into all the sketches at once, since reading the film costs more than drawing it.
bool verdicts_draw_part(const Result *result, int part, Sketch *sketches, int count,
                        AsError *error);
bool verdicts_draw_paper(const Result *result, Sketch *sketches, int count, AsError *error);

void verdicts_frame_paper(const Result *result, Framing *framing); // its measured rectangle
