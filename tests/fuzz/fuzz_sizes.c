#include "tests/fuzz/fuzz.h"

#include "sim/formats/sizes/reader.h"
#include "sim/io/input_file.h"

#include <stdlib.h>

static bool read_bytes(const void *data, size_t size, AsCanDef *can, AsError *error) {
    FILE *stream = input_open_bytes(data, size, error);
    fuzz_require(stream != NULL, error->message);
    Warnings warnings = {0};
    const bool ok = size_table_read(stream, "fuzz.csv", can, &warnings, error);
    (void)fclose(stream);
    return ok;
}

static void check_round_trip(const AsCanDef *can) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fuzz_require(stream != NULL, "out of memory");
    size_table_write(can, stream);
    fuzz_require(fclose(stream) == 0, "out of memory");
    AsError error = {0};
    AsCanDef again = {0};
    fuzz_require(read_bytes(text, size, &again, &error), error.message);
    fuzz_require(again.size_rows == can->size_rows, "the written table has another length");
    for (size_t i = 0; i < can->size_rows; i++) {
        fuzz_require(again.size_table[i].diameter_um == can->size_table[i].diameter_um &&
                         again.size_table[i].volume_below == can->size_table[i].volume_below,
                     "the written table has other rows");
    }
    free((void *)again.size_table);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AsError error = {0};
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    if (read_bytes(data, size, &can, &error)) {
        AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
        def.cans = &can;
        def.can_count = 1;
        fuzz_require(can.size_rows > 0 && as_sim_def_check(&def, &error), error.message);
        check_round_trip(&can);
    } else {
        fuzz_check_refusal(&error);
    }
    free((void *)can.size_table);
    return 0;
}
