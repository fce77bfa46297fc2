#include "tests/fuzz/fuzz.h"

#include "sim/io/input_file.h"
#include "sim/paths/path_reader.h"

#include <math.h>
#include <stdlib.h>

static bool is_finite(AsVector v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static void check_rows(const AsPathRow *rows, size_t count) {
    fuzz_require(count > 0, "an empty path was accepted");
    for (size_t i = 0; i < count; i++) {
        fuzz_require(isfinite(rows[i].time_s) && is_finite(rows[i].position) &&
                         is_finite(rows[i].direction),
                     "a row is not finite");
        fuzz_require(i == 0 || rows[i].time_s >= rows[i - 1].time_s, "time runs backwards");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsSimDef scene = as_sim_def_default(AS_MODEL_SPRAY);
    Warnings warnings = {0};
    if (path_read(stream, "fuzz.csv", &scene.paper, &can, &warnings, &error)) {
        check_rows(can.path, can.path_rows);
    } else {
        fuzz_check_refusal(&error);
    }
    free((void *)can.path);
    free((void *)can.path_roll_deg);
    (void)fclose(stream);
    return 0;
}
