// The dry film in µm, a number a texel. A failed write is left in the stream's error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool write_thickness_npy(const Result *result, FILE *stream, AsError *error); // rows top first
bool write_thickness_vti(const Result *result, FILE *stream,
                         AsError *error); // placed as in the scene
