// The report's sections on where the paint went.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

void report_balance(FILE *page, const Result *result);
void report_sizes(FILE *page, const Result *result);
void report_cans(FILE *page, const Result *result);
