// The passes over the film on the CPU, and the choice between them and those of passes.cu.
#include "sim/film/texels.h"

#define SPANS_PER_TASK 512

static void coat_span(const AsCoating *coating, uint32_t span) {
    uint8_t *flags = coating->fresh.flags + (size_t)span * coating->fresh.planes;
    uint32_t planes[AS_MAX_CANS];
    uint32_t count = 0;
    for (uint32_t plane = 0; plane < coating->fresh.planes; plane++) {
        if (flags[plane]) {
            planes[count++] = plane;
            flags[plane] = 0;
        }
    }
    const uint32_t first_texel = span * AS_TEXELS_PER_SPAN;
    for (uint32_t texel = first_texel; texel < first_texel + AS_TEXELS_PER_SPAN; texel++) {
        AsNewCoat coat = as_begin_coat(coating, texel);
        for (uint32_t i = 0; i < count; i++) {
            as_take_hits(coating, planes[i], texel, &coat);
        }
        as_end_coat(coating, texel, coat);
    }
    as_flag_for_next_group(coating, span);
}

static void coat_spans(const AsCoating *coating, uint32_t first_span, uint32_t end_span) {
    const AsFreshPaint *fresh = &coating->fresh;
    const uint8_t *flag = fresh->flags + (size_t)first_span * fresh->planes;
    const uint8_t *end = fresh->flags + (size_t)end_span * fresh->planes;
    while ((flag = memchr(flag, 1, (size_t)(end - flag)))) {
        const uint32_t span = (uint32_t)(flag - fresh->flags) / fresh->planes;
        coat_span(coating, span);
        flag = fresh->flags + (size_t)(span + 1) * fresh->planes;
    }
}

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
            coat_spans(coating, first, end);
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
