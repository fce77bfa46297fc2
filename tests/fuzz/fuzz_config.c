#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_check_scene(&(AsSceneSource){.file = "fuzz.ini", .bytes = data, .size = size});
    return 0;
}
