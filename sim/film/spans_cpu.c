// Finds the spans that have work, and asks for each one's memory while the one before is done.
#include "sim/film/spans_cpu.h"

#include "sim/film/spans.h"

AS_INLINE void read_ahead(const void *first, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 64) {
        __builtin_prefetch((const char *)first + at);
    }
}

AS_INLINE void read_span_ahead(const AsCoating *coating, uint32_t number) {
    read_ahead(&coating->spans[number], sizeof(AsSpan));
    read_ahead(&coating->film_um[(size_t)number * AS_TEXELS_PER_SPAN],
               AS_TEXELS_PER_SPAN * sizeof(double));
}

// Flags are counted through all planes of all spans.
static size_t next_flag(const AsCoating *coating, size_t from, size_t end) {
    const AsFreshPaint *fresh = &coating->fresh;
    const uint8_t *flag = memchr(fresh->flags + from, 1, end - from);
    if (!flag) {
        return end;
    }
    const uint32_t found = (uint32_t)(flag - fresh->flags), number = found / fresh->planes;
    read_ahead(as_hits_on(fresh, found % fresh->planes, number), sizeof(AsSpanLanes));
    read_span_ahead(coating, number);
    return found;
}

static void coat(const AsCoating *coating, uint32_t first_span, uint32_t end_span) {
    const uint32_t planes = coating->fresh.planes;
    const size_t end = (size_t)end_span * planes;
    for (size_t flag = next_flag(coating, (size_t)first_span * planes, end); flag < end;) {
        const size_t next = next_flag(coating, flag + 1, end);
        coating->fresh.flags[flag] = 0;
        as_take_plane(coating, (uint32_t)flag / planes, (uint32_t)flag % planes);
        flag = next;
    }
}

static uint32_t next_to_show(const AsCoating *coating, uint32_t number, uint32_t end) {
    while (number < end && !(coating->staleness[number] && as_needs_showing(coating, number))) {
        static const uint8_t fresh[16];
        const bool all_fresh = number + sizeof fresh <= end &&
                               memcmp(coating->staleness + number, fresh, sizeof fresh) == 0;
        number += all_fresh ? (uint32_t)sizeof fresh : 1;
    }
    if (number < end) {
        read_span_ahead(coating, number);
    }
    return number;
}

static void show(const AsCoating *coating, uint32_t first, uint32_t end) {
    for (uint32_t number = next_to_show(coating, first, end); number < end;) {
        const uint32_t next = next_to_show(coating, number + 1, end);
        as_show_span(coating, number);
        number = next;
    }
}

void AS_FOR_SIMD(as_pass_over_spans)(AsPaperPass pass, const AsCoating *coating, uint32_t first,
                                     uint32_t end) {
    if (pass == AS_PASS_COAT) {
        coat(coating, first, end);
    } else if (pass == AS_PASS_SHOW) {
        show(coating, first, end);
    } else {
        for (uint32_t item = first; item < end; item++) {
            as_pass_over_span(pass, coating, item);
        }
    }
}
