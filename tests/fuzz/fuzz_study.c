#include "tests/fuzz/fuzz.h"

#include "sim/io/input_file.h"
#include "sim/study/measurements.h"
#include "sim/study/sweep_plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void read_as_measurements(const uint8_t *data, size_t size) {
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    Measurements measurements;
    Warnings warnings = {0};
    const bool ok = measurements_read(stream, "fuzz.csv", &measurements, &warnings, &error);
    (void)fclose(stream);
    if (!ok) {
        fuzz_check_refusal(&error);
    }
    for (int i = 0; ok && i < measurements.brush.pass_count; i++) {
        const BrushPass *pass = &measurements.brush.passes[i];
        fuzz_require(isfinite(log(pass->width)) && isfinite(log(pass->peak_um)) &&
                         isfinite(pass->middle) && isfinite(pass->area_um_m),
                     "a pass has no size");
    }
    for (int i = 0; ok && i < measurements.count; i++) {
        const Measurement *row = &measurements.rows[i];
        fuzz_require(isfinite(log(row->distance)), "a distance is not a length");
        fuzz_require(isnan(row->width) || isfinite(log(row->width)), "a width is not a length");
        fuzz_require(!(row->efficiency < 0 || row->efficiency > 1), "an efficiency is not a share");
    }
    measurements_free(&measurements);
}

// Each line is the argument of one --sweep.
static void read_as_sweep(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    SweepPlan plan = {0};
    AsError error = {0};
    bool ok = true;
    for (char *rest = text; ok && rest && *rest;) {
        ok = sweep_plan_add_axis(&plan, strsep(&rest, "\n"), &error);
    }
    if (ok) {
        const int runs = sweep_run_count(&plan);
        fuzz_require(runs >= 1 && runs <= MAX_SWEEP_RUNS, "the number of runs is out of range");
        for (int axis = 0; axis < plan.axis_count; axis++) {
            fuzz_require(*sweep_value(&plan, runs - 1, axis), "a value is empty");
        }
    } else {
        fuzz_check_refusal(&error);
    }
    sweep_plan_free(&plan);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as_measurements(data, size);
    read_as_sweep(data, size);
    return 0;
}
