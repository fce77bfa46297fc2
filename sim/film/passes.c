// The passes over the film on the CPU, and the choice between them and those of passes.cu.
#include "sim/film/spans_cpu.h"

#define MOST_SPANS_PER_TASK 512

void as_cpu_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating) {
    AsSpanWork *const work = AS_PICK_SIMD(device->simd, as_pass_over_spans);
    const uint32_t count = coating->span_count;
    const uint32_t task = count > 4 * MOST_SPANS_PER_TASK ? MOST_SPANS_PER_TASK : 64;
#pragma omp parallel for num_threads(device->threads) schedule(dynamic) if (count > task)
    for (uint32_t first = 0; first < count; first += task) {
        work(pass, coating, first, first + task < count ? first + task : count);
    }
}

bool as_launch_on_paper(const AsDevice *device, AsPaperPass pass, const AsCoating *coating,
                        AsError *error) {
    static const char *const names[] = {"blank", "coat", "recoat", "wake", "stir",
                                        "show",  "read", "save",   "load"};
    return coating->span_count == 0 ||
           AS_LAUNCH(device, names[pass], as_cpu_paper(device, pass, coating),
                     as_cuda_paper(device->stream, pass, *coating), error);
}
