// The report's sections on the parts: their pictures, and each one's readings.
#ifndef APP_RESULTS_REPORT_PARTS_H
#define APP_RESULTS_REPORT_PARTS_H

#include "app/run/run.h"

#include <stdio.h>

bool report_parts(FILE *page, Run *run, AsError *error);

#endif
