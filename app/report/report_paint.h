// The report's sections on where the paint went.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

void report_balance(FILE *page, const Run *run);
void report_sizes(FILE *page, const Run *run);
void report_cans(FILE *page, const Run *run);
