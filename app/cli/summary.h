// The few lines that end every run.
#pragma once

#include "sim/measure/result.h"

#include <stdio.h>

void write_summary(const Result *result, FILE *stream);
