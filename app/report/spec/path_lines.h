// The cans' paths in a sketch, as far as the cans have come. A can in the hand has none.
#pragma once

#include "app/report/spec/sketch.h"
#include "sim/measure/result.h"

#include <stdio.h>

typedef struct Paths {
    const Result *result;
    const AsPartDef *rider; // they are as this part sees them while it moves; may be NULL
} Paths;

bool paths_exist(const Paths *paths);

// The mean of the ways in which the cans spray, by time. It is short if they differ.
AsVector paths_mean_aim(const Paths *paths);

void paths_frame(const Paths *paths, Framing *framing);

// Over the surfaces, which must have been drawn. They show through, however dense the lines are.
bool paths_draw(const Paths *paths, Sketch *sketch, AsError *error);

void paths_write_key(FILE *page);
