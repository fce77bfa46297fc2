// The run as one HTML page. A failed write is left in the stream's error flag.
#ifndef APP_RESULTS_REPORT_H
#define APP_RESULTS_REPORT_H

#include "app/run/run.h"

#include <stdio.h>

bool write_report(Run *run, FILE *page, AsError *error); // after run_measure

#endif
