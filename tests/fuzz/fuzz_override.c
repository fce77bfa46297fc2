#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#define MAX_OVERRIDES 8

// Each line of the input is the argument of one --set.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    const char *overrides[MAX_OVERRIDES];
    int count = 0;
    for (char *rest = text; rest && *rest && count < MAX_OVERRIDES;) {
        overrides[count++] = strsep(&rest, "\n");
    }
    static const char config[] = "[can.red]\n";
    fuzz_check_scene(&(AsSceneSource){.file = "fuzz.ini",
                                      .bytes = config,
                                      .size = sizeof config - 1,
                                      .overrides = overrides,
                                      .override_count = count});
    free(text);
    return 0;
}
