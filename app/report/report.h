// The run as one HTML page. A failed write is left in the stream's error flag.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool write_report(Run *run, FILE *page, AsError *error); // after run_measure
