// Soaking brings a span up to date: the hits that wait join its wet paint, that dries until now,
// and the colour of what has set joins the ground.
#pragma once

#include "sim/film/span.h"

typedef struct AsSoaking {
    AsWet hit;
    float seconds;
    float latest_dries; // 0 if the latest hits are this frame's, which mix with its other paints
    float stays_mixed;  // 0 if wet paint is covered like dry paint
    float least_unset;  // 1 if no time has passed
} AsSoaking;

AS_INLINE AsWet as_wet_before_drying(bool is_wet, const AsSoaking *soaking, const AsSpan *span,
                                     const AsWetSpan *wet, uint32_t lane) {
    return as_wet_with(is_wet ? as_load_wet(wet, lane) : as_no_wet(), soaking->hit,
                       span->earlier_hits[lane] + soaking->latest_dries * span->latest_hits[lane]);
}

// Only for the lanes from `first_on_part` on.
AS_INLINE void as_sag_lane(const AsSoaking *soaking, uint32_t first_on_part, const AsSpan *span,
                           AsWetSpan *wet, uint32_t lane) {
    const float sag =
        as_sag(as_wet_before_drying(true, soaking, span, wet, lane), soaking->seconds);
    wet->run[lane] += lane >= first_on_part ? sag : 0.0f;
}

// For a span that was dry before its hits, and is dry again.
AS_INLINE void as_flash_lane(const AsSoaking *soaking, AsSpan *span, AsCoats *set, uint32_t lane) {
    const AsWet before = as_wet_before_drying(false, soaking, span, NULL, lane);
    span->wettest_um[lane] = as_max(span->wettest_um[lane], as_depth_um(before));
    as_set_coat(set, lane, before.mixture);
}

// Returns the bits of the depth that is left, and not 0 if any paint is.
AS_INLINE uint32_t as_soak_lane(const AsSoaking *soaking, AsSpan *span, AsWetSpan *wet,
                                AsCoats *set, uint32_t lane) {
    const AsWet before = as_wet_before_drying(true, soaking, span, wet, lane);
    const float unset = as_max(as_share_unset(before, soaking->seconds), soaking->least_unset);
    as_set_coat(set, lane, as_wet_share(before, 1.0f - unset * soaking->stays_mixed).mixture);
    AsWet after = as_dried(before, unset);
    after.mixture = as_wet_share(after, soaking->stays_mixed).mixture;
    after =
        as_wet_with(after, soaking->hit, (1.0f - soaking->latest_dries) * span->latest_hits[lane]);
    as_store_wet(wet, lane, after);
    const float depth_um = as_depth_um(after);
    span->wettest_um[lane] = as_max(span->wettest_um[lane], as_max(as_depth_um(before), depth_um));
    return as_bits_of(depth_um) | (after.mixture.coats > 0.0f ? 1U : 0U);
}

AS_INLINE bool as_has_part_cells(const AsCoating *coating, uint32_t number) {
    const uint32_t first = number * AS_TEXELS_PER_SPAN;
    return coating->cells > 0 && first + AS_TEXELS_PER_SPAN > coating->first_cell &&
           first < coating->first_card_cell;
}

// It is zero already, but a fresh page of memory that is read before it is written faults twice.
AS_INLINE void as_open_wet_span(AsSpanHead *head, AsWetSpan *wet) {
    if (!head->was_wet) {
        as_copy_lanes(wet, NULL, sizeof *wet);
        head->was_wet = true;
    }
}

AS_INLINE void as_set_colors(AsModel model, const AsCoats *set, AsSpan *span) {
    AsColors colors;
    as_lay_coats(model, set, span, &colors);
    AS_FOR_EACH_LANE (lane) {
        as_set_ground(span, lane, as_color_in(&colors, lane));
    }
}

AS_SPAN_STEP void as_soak_paint(const AsCoating *coating, uint32_t number, AsSpanHead *head) {
    AsSpan *span = &coating->spans[number];
    AsWetSpan *wet = &coating->wet[number];
    const float seconds = as_seconds_behind(coating, head);
    const AsSoaking soaking = {
        as_waiting_hit(head), seconds, head->latest_frame < coating->frame ? 1.0f : 0.0f,
        coating->rules.runs || seconds == 0.0f ? 1.0f : 0.0f, seconds == 0.0f ? 1.0f : 0.0f};
    if (as_has_part_cells(coating, number) && as_deepest_with(head, soaking.hit) > AS_HOLDING_UM) {
        const uint32_t first = number * AS_TEXELS_PER_SPAN;
        const uint32_t first_on_part = as_larger(coating->first_cell, first) - first;
        as_open_wet_span(head, wet);
        AS_FOR_EACH_LANE (lane) {
            as_sag_lane(&soaking, first_on_part, span, wet, lane);
        }
    }
    AsCoats set;
    if (!head->is_wet && soaking.latest_dries > 0.0f &&
        head->most_hits * soaking.hit.drying_s <= seconds) {
        AS_FOR_EACH_LANE (lane) {
            as_flash_lane(&soaking, span, &set, lane);
        }
    } else {
        as_open_wet_span(head, wet);
        uint32_t deepest = 0;
        AS_FOR_EACH_LANE_FINDING (lane, max : deepest) {
            deepest = as_larger(deepest, as_soak_lane(&soaking, span, wet, &set, lane));
        }
        deepest = as_most_of_lanes(deepest);
        head->deepest_um = as_float_of(deepest & ~1U);
        head->is_wet = deepest != 0;
    }
    if (seconds > 0.0f) {
        as_set_colors(coating->model, &set, span);
    }
    AS_FOR_EACH_LANE (lane) {
        span->earlier_hits[lane] = span->latest_hits[lane] = 0.0f;
    }
    head->earlier_count = head->latest_count = head->most_hits = 0.0f;
    head->earlier_solvent = head->latest_solvent = 0.0f;
}

AS_INLINE void as_soak(const AsCoating *coating, uint32_t number, AsSpanHead *head) {
    if (head->is_wet || as_has_hits(head)) {
        as_soak_paint(coating, number, head);
    }
    head->clock = coating->frame;
}
