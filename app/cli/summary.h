// The few lines that end every run.
#ifndef APP_RESULTS_SUMMARY_H
#define APP_RESULTS_SUMMARY_H

#include "app/run/run.h"

#include <stdio.h>

void write_summary(const Run *run, FILE *stream);

#endif
