#include "tests/fuzz/fuzz.h"

#include "sim/formats/picture/reader.h"
#include "sim/io/input_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    AsStencil stencil = {0};
    AsPhoto photo = {0};
    if (stencil_read(stream, "fuzz.png", &stencil, &error)) {
        fuzz_require(stencil.width > 0 && stencil.height > 0, "an empty stencil was accepted");
        const size_t pixels = (size_t)stencil.width * (size_t)stencil.height;
        fuzz_require(stencil.blocked[pixels - 1] <= 1, "a pixel is neither open nor blocked");
        rewind(stream);
        fuzz_require(photo_read(stream, "fuzz.png", (AsColor){0}, &photo, &error), error.message);
        fuzz_require(photo.width == stencil.width && photo.height == stencil.height,
                     "a ground and a stencil differ in size");
    } else {
        fuzz_check_refusal(&error);
    }
    free((void *)stencil.blocked);
    free((void *)photo.pixels);
    (void)fclose(stream);
    return 0;
}
