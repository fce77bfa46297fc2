#include "tests/fuzz/fuzz.h"

#include "sim/formats/svg/reader.h"
#include "sim/io/input_file.h"
#include "sim/paths/tracing.h"

#include <math.h>
#include <stdlib.h>

static void check_tracing(const Drawing *drawing) {
    AsError error = {0};
    const AsPaperDef paper = as_sim_def_default(AS_MODEL_SPRAY).paper;
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    if (!trace_drawing(drawing, &DEFAULT_TRACING, &paper, &can, &error)) {
        fuzz_check_refusal(&error);
        return;
    }
    fuzz_require(can.path_rows >= 2, "an empty path was accepted");
    for (size_t i = 1; i < can.path_rows; i++) {
        const AsPathRow *row = &can.path[i];
        fuzz_require(isfinite(row->time_s) && row->time_s >= row[-1].time_s, "time runs backwards");
        fuzz_require(fabs(row->position.x) <= paper.width / 2 &&
                         fabs(row->position.y) <= paper.height / 2,
                     "the can leaves the paper");
    }
    free((void *)can.path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    Drawing drawing = {0};
    Warnings warnings = {0};
    if (svg_read(stream, "fuzz.svg", &drawing, &warnings, &error)) {
        check_tracing(&drawing);
    } else {
        fuzz_check_refusal(&error);
    }
    free(drawing.curves);
    (void)fclose(stream);
    return 0;
}
