// A span's texels are the lanes of a few vectors.
#include "sim/film/coat_cpu.h"

#include "sim/film/texels.h"

#define LANES AS_TEXELS_PER_SPAN

typedef struct Coats {
    float weight[3][LANES], weighted[3][LANES];
    float gains[LANES];
} Coats;

typedef struct Span {
    uint32_t number, plane_count;
    uint16_t planes[AS_MAX_CANS + 1];
} Span;

AS_INLINE AsMixture get_coat(const Coats *coats, uint32_t lane) {
    return (AsMixture){
        as_vec3(coats->weight[0][lane], coats->weight[1][lane], coats->weight[2][lane]),
        as_vec3(coats->weighted[0][lane], coats->weighted[1][lane], coats->weighted[2][lane])};
}

AS_INLINE void set_coat(Coats *coats, uint32_t lane, AsMixture coat) {
    coats->weight[0][lane] = coat.weight.x;
    coats->weight[1][lane] = coat.weight.y;
    coats->weight[2][lane] = coat.weight.z;
    coats->weighted[0][lane] = coat.weighted.x;
    coats->weighted[1][lane] = coat.weighted.y;
    coats->weighted[2][lane] = coat.weighted.z;
}

AS_INLINE void add_lane(AsModel model, const AsPigment *paint, const uint32_t *hits, Coats *coats,
                        double *film_um, uint32_t lane) {
    AsMixture coat = get_coat(coats, lane);
    const double count = (double)(int32_t)(hits[lane] ^ 1U << 31) + 0x1p31; // AVX2 has only signed
    as_add_paint(model, paint, count * coats->gains[lane], &coat, &film_um[lane]);
    set_coat(coats, lane, coat);
}

// as_take_hits, for a whole span.
AS_INLINE void take_hits(const AsCoating *coating, AsModel model, uint32_t plane, uint32_t first,
                         Coats *coats) {
    const AsPigment paint = coating->paints[coating->fresh.first_paint + plane];
    uint32_t *hits = as_plane_of_hits(&coating->fresh, plane) + first;
    for (uint32_t lane = 0; coating->log.watched && lane < LANES; lane++) {
        if (hits[lane] > 0) {
            as_log_hits(coating, &paint, first + lane, (double)hits[lane] * coats->gains[lane],
                        get_coat(coats, lane));
        }
    }
    if (!paint.undone) {
#pragma omp simd
        for (uint32_t lane = 0; lane < LANES; lane++) {
            add_lane(model, &paint, hits, coats, coating->film_um + first, lane);
        }
    }
    memset(hits, 0, LANES * sizeof *hits);
}

// Lists the planes that have hits in a span, and lowers their flags.
static void list_planes(const AsFreshPaint *fresh, Span *span) {
    uint8_t *flags = fresh->flags + (size_t)span->number * fresh->planes;
    span->plane_count = 0;
    for (uint32_t plane = 0; plane < fresh->planes; plane++) {
        span->planes[span->plane_count] = (uint16_t)plane;
        span->plane_count += flags[plane];
    }
    memset(flags, 0, fresh->planes);
}

AS_INLINE void coat_span(const AsCoating *coating, AsModel model, const Span *span) {
    const uint32_t first = span->number * LANES;
    Coats coats = {0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        coats.gains[lane] = coating->cells > 0 ? as_gain_of(coating, first + lane) : 1.0f;
    }
    for (uint32_t lane = 0; coating->waiting && lane < LANES; lane++) {
        set_coat(&coats, lane, as_begin_coat(coating, first + lane));
    }
    for (uint32_t i = 0; i < span->plane_count; i++) {
        take_hits(coating, model, span->planes[i], first, &coats);
    }
    for (uint32_t lane = 0; coating->waiting && lane < LANES; lane++) {
        as_end_coat(coating, first + lane, get_coat(&coats, lane));
    }
    as_flag_for_next_group(coating, span->number);
    if (!coating->more_groups) {
        AsCoating of_span = *coating;
        of_span.reflectances += first;
        of_span.swatches += first;
#pragma omp simd
        for (uint32_t lane = 0; lane < LANES; lane++) {
            as_lay_coat(&of_span, model, lane, get_coat(&coats, lane));
        }
    }
}

// Finds the first span from this one on that has hits, and asks for them and for its film. They
// then arrive while the span before is coated.
static void find_span(const AsCoating *coating, uint32_t from, uint32_t end, Span *span) {
    const AsFreshPaint *fresh = &coating->fresh;
    const uint8_t *flag = memchr(fresh->flags + (size_t)from * fresh->planes, 1,
                                 (size_t)(end - from) * fresh->planes);
    span->number = flag ? (uint32_t)(flag - fresh->flags) / fresh->planes : end;
    if (!flag) {
        return;
    }
    list_planes(fresh, span);
    const uint32_t first = span->number * LANES;
    for (uint32_t lane = 0; lane < LANES; lane += 4) {
        __builtin_prefetch(&coating->film_um[first + lane]);
        __builtin_prefetch(&coating->reflectances[first + lane]);
        __builtin_prefetch(&coating->swatches[first + lane]);
    }
    for (uint32_t i = 0; i < span->plane_count; i++) {
        const uint32_t *hits = as_plane_of_hits(fresh, span->planes[i]) + first;
        __builtin_prefetch(hits);
        __builtin_prefetch(hits + LANES / 2);
        __builtin_prefetch(hits + LANES - 1);
    }
}

void AS_FOR_SIMD(as_coat_spans)(const AsCoating *coating, uint32_t first_span, uint32_t end_span) {
    Span spans[2];
    find_span(coating, first_span, end_span, &spans[0]);
    for (int turn = 0; spans[turn].number < end_span; turn = !turn) {
        find_span(coating, spans[turn].number + 1, end_span, &spans[!turn]);
        if (coating->model == AS_MODEL_SPRAY) { // a copy for each, so that neither branches
            coat_span(coating, AS_MODEL_SPRAY, &spans[turn]);
        } else {
            coat_span(coating, AS_MODEL_CLASSIC, &spans[turn]);
        }
    }
}
