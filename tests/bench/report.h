// Collects the benchmark's figures, and prints them as a table and as JSON.
#pragma once

#include "tests/bench/checks.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct Report {
    json_t *hardware, *figures;
} Report;

typedef struct Target {
    enum {
        NO_TARGET,
        AT_LEAST,
        AT_MOST
    } kind;
    double value;
} Target;

#define UNTARGETED ((Target){NO_TARGET, 0})

Report report_create(void);
void report_destroy(Report *report);
void report_hardware(Report *report, const char *name, const char *description);
void report_figure(Report *report, const char *name, double value, const char *unit, Target target);
void report_print(const Report *report);
bool report_write_json(const Report *report, const char *path);
