// Turns hits into film.
//
// A hit adds to its texel's thickness at once. Its wetness and colour cost far more, so hits of one
// paint wait on their span as a count, and are soaked in together (soak.h): when another paint
// arrives, when they have waited for a small share of their drying time, or before they flow.
// Counts are whole and paints are taken in order, so the bits do not depend on the threads. Nor do
// they on how a can's paint is split into strokes, so a path repeats a hand's very drips.
#pragma once

#include "sim/film/soak.h"

// A span that flows dries in steps of this many frames.
#define AS_DRYING_FRAMES 8

AS_INLINE uint32_t as_tile_along(uint32_t texel, uint32_t side, uint32_t cells) {
    return (texel / side < cells ? texel / side : cells - 1) / AS_TILE_SIDE;
}

AS_INLINE bool as_is_deep(const AsSpan *span, const AsWetSpan *wet, const AsWet *hit, float seconds,
                          uint32_t lane) {
    const AsWet paint = as_all_wet(true, span, wet, hit, lane);
    return as_depth_um(as_dried(paint, as_share_unset(paint, seconds))) > AS_HOLDING_UM;
}

// Wakes the tiles in which the span's paint is deep enough to move.
AS_SPAN_STEP void as_wake_tiles(const AsCoating *coating, uint32_t number, const AsSpanHead *head) {
    const AsFlowGrid *grid = &coating->grid;
    const AsWet hit =
        as_wet_of_hit(&head->paint, as_max(head->earlier_solvent, head->latest_solvent));
    if (!coating->rules.runs || number * AS_TEXELS_PER_SPAN >= coating->first_cell ||
        as_deepest_with(head, hit) <= AS_HOLDING_UM) {
        return;
    }
    const float seconds = as_seconds_behind(coating, head);
    uint32_t deep[AS_OWN_LANES];
    AS_FOR_EACH_LANE (lane) {
        deep[as_slot_of(lane)] =
            as_is_deep(&coating->spans[number], &coating->wet[number], &hit, seconds, lane);
    }
    for (uint32_t turn = 0; turn < AS_OWN_LANES; turn++) {
        const uint32_t texel = number * AS_TEXELS_PER_SPAN + as_own_lane() + turn;
        if (deep[turn] && texel < coating->first_cell) {
            const uint32_t x = as_tile_along(texel % coating->columns, grid->side, grid->columns);
            const uint32_t y = as_tile_along(texel / coating->columns, grid->side, grid->rows);
            as_raise_flag(&coating->wakes[y * grid->tile_columns + x]);
            if (coating->woken) {
                as_raise_flag(coating->woken);
            }
        }
    }
}

// What a hit counts for on each texel of a span, beside one on the paper.
AS_INLINE void as_find_gains(const AsCoating *coating, uint32_t number, float gains[AS_OWN_LANES]) {
    const uint32_t first = number * AS_TEXELS_PER_SPAN;
    if (as_has_part_cells(coating, number)) {
        for (uint32_t turn = 0; turn < AS_OWN_LANES; turn++) {
            const uint32_t cell = first + as_own_lane() + turn - coating->first_cell;
            gains[turn] = cell < coating->cells ? coating->cell_gains[cell] : 1.0f;
        }
        return;
    }
    const float even = first < coating->first_card_cell ? 1.0f : coating->rules.card_gain;
    AS_FOR_EACH_LANE (lane) {
        gains[as_slot_of(lane)] = even;
    }
}

// Returns the bits of the count that now waits. `stays` is 1 if the latest hits are this frame's.
AS_INLINE uint32_t as_add_to_lane(AsSpan *span, double *film_um, double hit_um, uint32_t hits,
                                  float gain, float stays, uint32_t lane) {
    const double count = ((double)(int32_t)(hits ^ 1U << 31) + 0x1p31) * gain; // AVX2: only signed
    film_um[lane] += count * hit_um;
    span->earlier_hits[lane] += (1.0f - stays) * span->latest_hits[lane];
    span->latest_hits[lane] = stays * span->latest_hits[lane] + (float)count;
    return as_bits_of(span->earlier_hits[lane] + span->latest_hits[lane]);
}

AS_SPAN_STEP void as_add_hits(const AsCoating *coating, uint32_t number, const AsPigment *paint,
                              float solvent, const uint32_t *hits) {
    AsSpan *span = &coating->spans[number];
    AsSpanHead head = span->head;
    if (!as_has_hits(&head) || head.paint.id != paint->id ||
        coating->frame - head.clock > paint->patience) {
        as_soak(coating, number, &head);
        head.paint = *paint;
    }
    float gains[AS_OWN_LANES];
    as_find_gains(coating, number, gains);
    double *film_um = coating->film_um + (size_t)number * AS_TEXELS_PER_SPAN;
    const double hit_um = paint->film_um;
    const float stays = head.latest_frame == coating->frame ? 1.0f : 0.0f;
    if (head.latest_frame != coating->frame) {
        head.earlier_solvent = as_waiting_solvent(&head);
        head.earlier_count += head.latest_count;
        head.latest_count = 0.0f;
    }
    uint32_t most = 0, sum = 0;
    AS_FOR_EACH_LANE_FINDING (lane, max : most) {
        most = as_larger(most, as_add_to_lane(span, film_um, hit_um, hits[lane],
                                              gains[as_slot_of(lane)], stays, lane));
    }
    AS_FOR_EACH_LANE_FINDING (lane, + : sum) {
        sum += hits[lane];
    }
    head.latest_frame = coating->frame;
    head.latest_count += (float)as_sum_of_lanes(sum);
    head.latest_solvent = solvent;
    head.most_hits = as_float_of(as_most_of_lanes(most));
    as_store_head(span, &head);
    as_mark_span(coating->states, number, AS_SPAN_CHANGED);
    as_mark_span(coating->staleness, number, AS_SWATCHES_STALE);
    as_wake_tiles(coating, number, &span->head);
}

AS_INLINE void as_log_hits(const AsHitLog *log, uint32_t number, uint32_t paint,
                           const uint32_t *hits) {
    const uint32_t index = as_most_of_lanes(as_own_lane() == 0 ? as_atomic_add(log->count, 1) : 0);
    if (index >= log->room) {
        return;
    }
    AsSpanHits *entry = &log->entries[index];
    if (as_own_lane() == 0) {
        entry->span = number;
        entry->paint = paint;
    }
    AS_FOR_EACH_LANE (lane) {
        entry->hits[lane] = hits[lane];
    }
}

AS_INLINE uint32_t *as_hits_on(const AsFreshPaint *fresh, uint32_t plane, uint32_t number) {
    return fresh->hits + ((size_t)plane * fresh->spans + number) * AS_TEXELS_PER_SPAN;
}

// For each volume of solids: the mean of the paint's parcels in this frame.
AS_INLINE float as_landed_solvent(const AsPigment *paint, AsLanded landed) {
    const float left = (float)landed.volume / (AS_WHOLE_VOLUME * as_max((float)landed.parcels, 1));
    return as_max(paint->swell * left - 1.0f, 0.0f);
}

// Of all the strokes that the paint's can has in the air with it.
AS_INLINE AsLanded as_landed_alike(const AsCoating *coating, const AsPigment *paint) {
    AsLanded sum = {0, 0};
    for (uint32_t index = paint->first_of_can; index < paint->end_of_can; index++) {
        if (coating->paints[index].id == paint->id && !coating->paints[index].undone) {
            sum.parcels += coating->fresh.landed[index].parcels;
            sum.volume += coating->fresh.landed[index].volume;
        }
    }
    return sum;
}

AS_INLINE void as_take_plane(const AsCoating *coating, uint32_t number, uint32_t plane) {
    const uint32_t index = coating->fresh.first_paint + plane;
    const AsPigment *paint = &coating->paints[index];
    uint32_t *hits = as_hits_on(&coating->fresh, plane, number);
    if (coating->log.entries) {
        as_log_hits(&coating->log, number, index, hits);
    }
    if (!paint->undone && !coating->log.holds_back) {
        as_add_hits(coating, number, paint,
                    as_landed_solvent(paint, as_landed_alike(coating, paint)), hits);
    }
    AS_FOR_EACH_LANE (lane) {
        hits[lane] = 0;
    }
}

AS_INLINE void as_stir_span(const AsCoating *coating, uint32_t number) {
    AsSpanHead head = coating->spans[number].head;
    if (!head.is_wet || as_has_hits(&head) || coating->frame - head.clock >= AS_DRYING_FRAMES) {
        as_soak(coating, number, &head);
    }
    as_open_wet_span(&head, &coating->wet[number]);
    head.is_wet = true;
    head.deepest_um = INFINITY;
    as_store_head(&coating->spans[number], &head);
    as_mark_span(coating->states, number, AS_SPAN_CHANGED);
    as_mark_span(coating->stirred, number, false);
}
