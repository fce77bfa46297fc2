// A run's figures as JSON, for scripts.
#pragma once

#include "app/run/run.h"

#include <stdio.h>

bool write_stats_json(Run *run, FILE *stream, AsError *error);
