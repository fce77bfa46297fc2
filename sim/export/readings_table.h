// The gauge's readings as CSV, a row each. A failed write is left in the stream's error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool write_readings_csv(const Result *result, FILE *stream, AsError *error); // after result_measure
