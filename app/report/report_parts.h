// The report's sections on the parts: their pictures, and each one's readings.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool report_parts(FILE *page, const Result *result, AsError *error);
