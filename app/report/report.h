// The run as one HTML page. A failed write is left in the stream's error flag.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool write_report(const Result *result, FILE *page, AsError *error); // after result_measure
