// Every figure of a run, under its key. The statistics, as_run_figure and a sweep's rows all read
// this one tree, so a figure that is added here reaches them all.
#pragma once

#include "sim/measure/result.h"

#include <jansson.h>

json_t *figure_tree(const Result *result, AsError *error); // after result_measure

// `key` is names or indices joined by dots. NULL if there is no such key; all below null is null.
const json_t *figure_find(const json_t *tree, const char *key);
double figure_number(const json_t *figure); // NaN unless it is a number, true or false
