// Every pass but the coating one, for one span: both back ends call as_pass_over_span.
#pragma once

#include "sim/base/card.h"
#include "sim/film/coat.h"
#include "sim/film/look.h"

AS_INLINE void as_bare_ground(const AsCoating *coating, uint32_t number) {
    AsSpan *span = &coating->spans[number];
    const uint32_t first = number * AS_TEXELS_PER_SPAN;
    const AsVec3 even = first < coating->first_cell ? coating->blank : as_bare_card();
    AS_FOR_EACH_LANE (lane) {
        as_set_ground(span, lane, as_vec3(even.x, even.y, even.z));
    }
    const bool varies = coating->photo || as_has_part_cells(coating, number);
    for (uint32_t turn = 0; turn < AS_OWN_LANES && varies; turn++) {
        const uint32_t lane = as_own_lane() + turn, texel = first + lane;
        if (as_is_on_part(coating, texel)) {
            as_set_ground(span, lane,
                          coating->parts[as_part_with_cell(coating->parts, texel)].bare);
        } else if (coating->photo && texel < coating->first_cell) {
            as_set_ground(span, lane, as_swatch_unpack(coating->photo[texel]));
        }
    }
}

// `copy` is NULL for a span without paint.
AS_SPAN_STEP void as_load_span(const AsCoating *coating, uint32_t number, const AsSpanCopy *copy) {
    AsSpan *span = &coating->spans[number];
    if ((coating->states[number] != AS_SPAN_UNTOUCHED && span->head.was_wet) ||
        (copy && copy->span.head.was_wet)) {
        as_copy_lanes(&coating->wet[number], copy ? &copy->wet : NULL, sizeof(AsWetSpan));
    }
    as_copy_lanes(span, copy ? &copy->span : NULL, sizeof *span);
    as_copy_lanes(coating->film_um + (size_t)number * AS_TEXELS_PER_SPAN,
                  copy ? copy->film_um : NULL, sizeof copy->film_um);
    if (!copy) {
        as_bare_ground(coating, number);
    }
    as_mark_span(coating->states, number, copy ? AS_SPAN_CHANGED : AS_SPAN_BARE);
    as_mark_span(coating->staleness, number, AS_SWATCHES_STALE);
}

AS_INLINE uint32_t as_drying_bits(const AsSpan *span, const AsWetSpan *wet, const AsWet *hit,
                                  uint32_t lane) {
    return as_bits_of(as_all_wet(true, span, wet, hit, lane).drying_s);
}

// A span that has long been dry is soaked first. That gives the bits that any later soaking would,
// and leaves a copy that is mostly zeros.
AS_SPAN_STEP void as_save_span(const AsCoating *coating, uint32_t number, AsSpanCopy *copy) {
    AsSpan *span = &coating->spans[number];
    const AsWetSpan *wet = &coating->wet[number];
    AsSpanHead head = span->head;
    const AsWet hit = as_waiting_hit(&head);
    uint32_t longest = as_bits_of(head.most_hits * hit.drying_s);
    if (head.is_wet) {
        AS_FOR_EACH_LANE_FINDING (lane, max : longest) {
            longest = as_larger(longest, as_drying_bits(span, wet, &hit, lane));
        }
    }
    if (coating->frame - head.clock > AS_MOST_PATIENCE &&
        1.01f * as_float_of(as_most_of_lanes(longest)) < as_seconds_behind(coating, &head)) {
        as_soak(coating, number, &head);
        as_store_head(span, &head);
    }
    as_copy_lanes(&copy->span, span, sizeof *span);
    as_copy_lanes(&copy->wet, head.was_wet ? wet : NULL, sizeof *wet);
    as_copy_lanes(copy->film_um, coating->film_um + (size_t)number * AS_TEXELS_PER_SPAN,
                  sizeof copy->film_um);
}

// `item` counts the spans of the launch.
AS_INLINE void as_pass_over_span(AsPaperPass pass, const AsCoating *coating, uint32_t item) {
    const uint32_t number =
        coating->span_list ? coating->span_list[item] : coating->first_span + item;
    if (pass == AS_PASS_BLANK && coating->states[number] != AS_SPAN_BARE) {
        as_load_span(coating, number, NULL);
    } else if (pass == AS_PASS_RECOAT) {
        const AsSpanHits *entry = &coating->log.entries[item];
        as_add_hits(coating, entry->span, &coating->logged_paint,
                    as_landed_solvent(&coating->logged_paint, coating->logged_landed), entry->hits);
    } else if (pass == AS_PASS_WAKE && coating->states[number] != AS_SPAN_BARE) {
        as_wake_tiles(coating, number, &coating->spans[number].head);
    } else if (pass == AS_PASS_STIR && coating->stirred[number]) {
        as_stir_span(coating, number);
    } else if (pass == AS_PASS_SHOW && as_needs_showing(coating, number)) {
        as_show_span(coating, number);
    } else if (pass == AS_PASS_READ) {
        as_read_span(coating, number,
                     (AsTexelReading *)coating->staging + (size_t)item * AS_TEXELS_PER_SPAN);
    } else if (pass == AS_PASS_SAVE) {
        as_save_span(coating, number, (AsSpanCopy *)coating->staging + item);
    } else if (pass == AS_PASS_LOAD) {
        as_load_span(coating, number, (const AsSpanCopy *)coating->staging + item);
    }
}
