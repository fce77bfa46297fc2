// The report's sections on the parts: their pictures, and each one's readings.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool report_parts(FILE *page, Run *run, AsError *error);
