// The passes over the film on the CPU, and the choice between them and those of passes.cu.
#include "sim/film/coat_cpu.h"
#include "sim/film/texels.h"

#define SPANS_PER_TASK 512

void as_cpu_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating) {
    if (pass == AS_PASS_RESTORE) {
        for (uint32_t entry = 0; entry < coating->log.room; entry++) {
            as_exchange_texel(coating, entry);
        }
        return;
    }
    const uint32_t spans = coating->fresh.spans;
#pragma omp parallel for num_threads(device->threads) schedule(dynamic)
    for (uint32_t first = 0; first < spans; first += SPANS_PER_TASK) {
        const uint32_t end = first + SPANS_PER_TASK < spans ? first + SPANS_PER_TASK : spans;
        if (pass == AS_PASS_COAT) {
            AS_PICK_SIMD(device->simd, as_coat_spans)(coating, first, end);
            continue;
        }
        for (uint32_t texel = first * AS_TEXELS_PER_SPAN; texel < end * AS_TEXELS_PER_SPAN;
             texel++) {
            as_blank_texel(coating, texel);
        }
    }
}

bool as_launch_on_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating,
                        AsError *error) {
    static const char *const names[] = {"blank", "coat", "restore"};
    return AS_LAUNCH(device, names[pass], as_cpu_paper(device, pass, coating),
                     as_cuda_paper(device->stream, pass, *coating), error);
}
