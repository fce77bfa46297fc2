// The few lines that end every run.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

void write_summary(const Run *run, FILE *stream);
