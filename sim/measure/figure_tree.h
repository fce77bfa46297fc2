// The spray model's figures in the statistics. These return NULL when out of memory, which makes
// the json_pack that takes them fail in turn.
#pragma once

#include "app/run/run.h"

#include <jansson.h>

json_t *real_or_null(double value);

json_t *parts_json(const Run *run);

// Each is null in the classic model, and the first two without the paper.
json_t *job_json(const Run *run);
json_t *gauge_json(const Run *run);
json_t *pattern_json(const Run *run);
json_t *paint_json(const Run *run);
json_t *sizes_json(const Run *run, int can); // or AS_ALL_CANS, which adds the efficiency by size
