// A run's figures as JSON, for scripts.
#ifndef APP_STATS_WRITER_H
#define APP_STATS_WRITER_H

#include "app/run/run.h"

#include <stdio.h>

bool write_stats_json(Run *run, FILE *stream, AsError *error);

#endif
