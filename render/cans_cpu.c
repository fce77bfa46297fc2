// Cans are drawn nearest first, so that no rays are cast where one is already hidden. The steps
// of as_can_over have a loop each, so that the processor overlaps their roots and divisions.
#include "render/cans_cpu.h"

#include "render/shading/can.h"
#include "render/shading/part.h"

// The cans so far, in one span.
typedef struct Crowd {
    Colors light;     // what they send to the eye
    float open[ROOM]; // the share of each pixel that they leave
    float scenery_depths[AS_SAMPLES][ROOM];
} Crowd;

typedef struct Glances {
    Colors to_eye, streak;
} Glances;

typedef struct Sums {
    Colors colors;
    float samples[ROOM];
} Sums;

// What a vector of pixels may show of a can. Neighbours that agree are drawn as one run.
typedef enum Sight {
    NOTHING,
    BODY,
    BODY_OR_ENDS
} Sight;

void AS_FOR_SIMD(as_find_cans)(const AsFrameView *view, AsRect rect, RowOfCans *row) {
    row->can_count = row->shadow_count = 0;
    for (int i = view->can_count - 1; i >= 0; i--) {
        const AsCanSprite *can = &view->cans[i];
        if (as_rects_overlap(can->rect, rect)) {
            row->cans[row->can_count++] = can;
        }
        if (as_rects_overlap(can->shadow.rect, rect)) {
            row->shadows[row->shadow_count++] = &can->shadow;
        }
    }
}

static void draw_shadow(const AsShadow *restrict shadow, Span *restrict span) {
    const Range range = vectors_within(span, shadow->rect);
#pragma omp simd
    for (int i = range.first; i < range.end; i++) {
        const float light = as_shadow_light(shadow, wall_under(span, i));
        store(&span->colors, i, as_scale(load(&span->colors, i), light));
    }
}

void AS_FOR_SIMD(as_draw_shadows)(const RowOfCans *row, Span *span) {
    for (int i = 0; i < row->shadow_count; i++) {
        if (as_rects_overlap(row->shadows[i]->rect, span->rect)) {
            draw_shadow(row->shadows[i], span);
        }
    }
}

static void start_crowd(const AsWallView *restrict wall, const PartSpan *restrict parts,
                        const Span *restrict span, Crowd *restrict crowd) {
    memset(&crowd->light, 0, sizeof crowd->light);
    float wall_depths[ROOM];
#pragma omp simd
    for (int i = 0; i < ROOM; i++) {
        crowd->open[i] = i < SPAN ? 1.0f : 0.0f;
        wall_depths[i] = as_wall_point(wall, span->column + (float)i, span->row).depth;
    }
    for (int sample = 0; sample < AS_SAMPLES; sample++) {
        float *depths = crowd->scenery_depths[sample];
        memcpy(depths, wall_depths, sizeof wall_depths);
        if (parts->any) {
#pragma omp simd
            for (int i = 0; i < SPAN; i++) {
                const AsScenery scenery = {depths[i], parts->depths[i],
                                           as_covered_samples(parts->looks[i])};
                depths[i] = as_scenery_depth(scenery, sample);
            }
        }
    }
}

// A slanting can fills little of its rectangle.
static Range between_flanks(const AsCanSprite *can, const Span *span) {
    const Range pixels = pixels_within(span, can->rect);
    float first = (float)pixels.first;
    float end = (float)pixels.end;
    for (int side = 0; side < 2; side++) {
        const AsRamp flank = can->flanks[side];
        // Its highest value anywhere in the first pixel.
        const float most = as_ramp_at(flank, span->column, span->row) +
                           0.5f * (fabsf(flank.per_column) + fabsf(flank.per_row));
        if (flank.per_column > 0.0f) {
            first = as_clamp(1.0f - most / flank.per_column, first, end);
        } else if (flank.per_column < 0.0f) {
            end = as_clamp(1.0f - most / flank.per_column, first, end);
        }
    }
    return (Range){(int)first, (int)end};
}

AS_INLINE float sample_column(const Span *span, int i, int sample) {
    return (span->column + as_sample_x(sample)) + (float)i;
}

AS_INLINE float sample_row(const Span *span, int sample) {
    return span->row + as_sample_y(sample);
}

AS_INLINE void find_depths(const AsCanSprite *restrict can, const Span *restrict span, Range run,
                           bool ends, float depths[restrict AS_SAMPLES][ROOM]) {
#pragma omp simd
    for (int i = run.first; i < run.end; i++) {
#pragma GCC unroll 4
        for (int sample = 0; sample < AS_SAMPLES; sample++) {
            depths[sample][i] =
                as_enter_body(can, sample_column(span, i, sample), sample_row(span, sample));
        }
    }
    for (int sample = 0; ends && sample < AS_SAMPLES; sample++) {
#pragma omp simd
        for (int i = run.first; i < run.end; i++) {
            depths[sample][i] =
                as_min(depths[sample][i], as_enter_ends(can, sample_column(span, i, sample),
                                                        sample_row(span, sample)));
        }
    }
}

static void find_glances(const AsCanSprite *restrict can, const Span *restrict span, Range run,
                         Glances *restrict glances) {
#pragma omp simd
    for (int i = run.first; i < run.end; i++) {
        const AsCanGlance glance = as_can_glance(can, span->column + (float)i, span->row);
        store(&glances->to_eye, i, glance.to_eye);
        store(&glances->streak, i, glance.streak);
    }
}

// Inlined, so that `ends` is a constant in each copy of the loops.
AS_INLINE void sum_samples(const AsCanSprite *restrict can, const Span *restrict span,
                           const Crowd *restrict crowd, Range run, bool ends, Sums *restrict sums) {
    float depths[AS_SAMPLES][ROOM];
    find_depths(can, span, run, ends, depths);
    Glances glances;
    find_glances(can, span, run, &glances);
#pragma omp simd
    for (int i = run.first; i < run.end; i++) {
        const AsCanGlance glance = {load(&glances.to_eye, i), load(&glances.streak, i)};
        AsCanSum sum = {0};
#pragma GCC unroll 4
        for (int sample = 0; sample < AS_SAMPLES; sample++) {
            sum = as_can_sum_add(sum, can, sample_column(span, i, sample), sample_row(span, sample),
                                 depths[sample][i], crowd->scenery_depths[sample][i], glance, ends);
        }
        store(&sums->colors, i, sum.color);
        sums->samples[i] = sum.samples;
    }
}

static void add_run(const AsCanSprite *restrict can, const Span *restrict span,
                    const VeilSpan *restrict mist, Range run, Sight sight, Crowd *restrict crowd) {
    Sums sums;
    if (sight == BODY) {
        sum_samples(can, span, crowd, run, false, &sums);
    } else {
        sum_samples(can, span, crowd, run, true, &sums);
    }
#pragma omp simd
    for (int i = run.first; i < run.end; i++) {
        const AsCanSum sum = {load(&sums.colors, i), sums.samples[i]};
        const AsVeil veil =
            as_can_veil(can, span->column + (float)i, span->row, sum, load_veil(mist, i));
        const float share = crowd->open[i] * veil.opacity;
        store(&crowd->light, i, as_add_scaled(load(&crowd->light, i), veil.color, share));
        crowd->open[i] -= share;
    }
}

AS_INLINE Sight sight_at(const AsCanSprite *can, const Span *span, const Crowd *crowd, int first) {
    uint32_t open = 0;
    for (int i = 0; i < LANES; i++) {
        open |= as_bits_of(crowd->open[first + i]);
    }
    if (open == 0) {
        return NOTHING;
    }
    const int left = span->rect.left + first;
    const AsRect vector = {left, span->rect.top, left + LANES, span->rect.bottom};
    return as_rects_overlap(can->head, vector) || as_rects_overlap(can->foot, vector) ? BODY_OR_ENDS
                                                                                      : BODY;
}

static void add_can(const AsCanSprite *can, const Span *span, const VeilSpan *mist, Crowd *crowd) {
    const Range range = between_flanks(can, span);
    for (Range run = {range.first, range.first}; run.end < range.end; run.first = run.end) {
        const Sight sight = sight_at(can, span, crowd, run.first);
        do {
            run.end += LANES;
        } while (run.end < range.end && sight_at(can, span, crowd, run.end) == sight);
        if (sight != NOTHING) {
            add_run(can, span, mist, run, sight, crowd);
        }
    }
}

void AS_FOR_SIMD(as_draw_cans)(const AsWallView *wall, const RowOfCans *row, const PartSpan *parts,
                               const VeilSpan *mist, Span *span) {
    Crowd crowd;
    bool any = false;
    for (int i = 0; i < row->can_count; i++) {
        if (as_rects_overlap(row->cans[i]->rect, span->rect)) {
            if (!any) {
                start_crowd(wall, parts, span, &crowd);
                any = true;
            }
            add_can(row->cans[i], span, mist, &crowd);
        }
    }
    if (any) {
#pragma omp simd
        for (int i = 0; i < SPAN; i++) {
            store(&span->colors, i,
                  as_add_scaled(load(&crowd.light, i), load(&span->colors, i), crowd.open[i]));
        }
    }
}
