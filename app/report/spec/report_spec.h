// The report's section on where the film is under, within and over the specification.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

bool report_spec(FILE *page, const Result *result, AsError *error); // nothing without a target
