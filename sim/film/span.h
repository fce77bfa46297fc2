// Gets at the paint on a span's texels.
#pragma once

#include "sim/film/lanes.h"

// A colour, or a mixture, for each lane.
typedef struct AsColors {
    float of[3][AS_OWN_LANES];
} AsColors;

typedef struct AsCoats {
    float coats[AS_OWN_LANES], strength[AS_OWN_LANES];
    AsColors weighted;
} AsCoats;

AS_INLINE AsWet as_load_wet(const AsWetSpan *span, size_t lane) {
    AsWet wet;
#define AS_LOAD(index, field) wet.field = span->paint[index][lane];
    AS_FOR_WET_FIELDS(AS_LOAD)
#undef AS_LOAD
    return wet;
}

AS_INLINE void as_store_wet(AsWetSpan *span, size_t lane, AsWet wet) {
#define AS_STORE(index, field) span->paint[index][lane] = wet.field;
    AS_FOR_WET_FIELDS(AS_STORE)
#undef AS_STORE
}

AS_INLINE AsVec3 as_color_in(const AsColors *colors, uint32_t lane) {
    const uint32_t slot = as_slot_of(lane);
    return as_vec3(colors->of[0][slot], colors->of[1][slot], colors->of[2][slot]);
}

AS_INLINE void as_set_color(AsColors *colors, uint32_t lane, AsVec3 color) {
    const uint32_t slot = as_slot_of(lane);
    colors->of[0][slot] = color.x;
    colors->of[1][slot] = color.y;
    colors->of[2][slot] = color.z;
}

AS_INLINE void as_set_coat(AsCoats *coats, uint32_t lane, AsMixture coat) {
    coats->coats[as_slot_of(lane)] = coat.coats;
    coats->strength[as_slot_of(lane)] = coat.strength;
    as_set_color(&coats->weighted, lane, coat.weighted);
}

AS_INLINE AsVec3 as_ground_at(const AsSpan *span, uint32_t lane) {
    return as_vec3(span->ground[0][lane], span->ground[1][lane], span->ground[2][lane]);
}

AS_INLINE void as_set_ground(AsSpan *span, uint32_t lane, AsVec3 color) {
    span->ground[0][lane] = color.x;
    span->ground[1][lane] = color.y;
    span->ground[2][lane] = color.z;
}

AS_INLINE bool as_has_hits(const AsSpanHead *head) {
    return head->latest_count > 0.0f;
}

AS_INLINE float as_waiting_solvent(const AsSpanHead *head) {
    return (head->earlier_count * head->earlier_solvent +
            head->latest_count * head->latest_solvent) /
           as_max(head->earlier_count + head->latest_count, 1.0f);
}

// One of the hits that wait on a span.
AS_INLINE AsWet as_waiting_hit(const AsSpanHead *head) {
    return as_wet_of_hit(&head->paint, as_waiting_solvent(head));
}

// A texel's wet paint at the span's clock, with the hits that wait. `is_wet` is the head's.
AS_INLINE AsWet as_all_wet(bool is_wet, const AsSpan *span, const AsWetSpan *wet, const AsWet *hit,
                           uint32_t lane) {
    return as_wet_with(is_wet ? as_load_wet(wet, lane) : as_no_wet(), *hit,
                       span->earlier_hits[lane] + span->latest_hits[lane]);
}

// No texel of the span is deeper, if its hits are like this one.
AS_INLINE float as_deepest_with(const AsSpanHead *head, AsWet hit) {
    return head->deepest_um + head->most_hits * as_depth_um(hit);
}

AS_INLINE float as_seconds_behind(const AsCoating *coating, const AsSpanHead *head) {
    return (float)(coating->frame - head->clock) * (1.0f / AS_FRAMES_PER_SECOND);
}

AS_INLINE bool as_is_on_part(const AsCoating *coating, uint32_t texel) {
    return texel - coating->first_cell < coating->cells;
}

AS_INLINE AsMixture as_coat_in(const AsCoats *coats, uint32_t lane) {
    const AsMixture coat = {coats->coats[as_slot_of(lane)], coats->strength[as_slot_of(lane)],
                            as_color_in(&coats->weighted, lane)};
    return coat;
}

AS_INLINE void as_blend_lane(const AsCoats *coats, const AsSpan *span, AsColors *colors,
                             uint32_t lane) {
    const AsMixture coat = as_coat_in(coats, lane);
    const AsVec3 under = as_ground_at(span, lane);
    as_set_color(colors, lane, as_choose(coat.coats > 0.0f, as_blended_over(coat, under), under));
}

// Leaves the paint's own colour in `colors`, and returns the bits of its whiteness.
AS_INLINE uint32_t as_mix_lane(const AsCoats *coats, AsColors *colors, uint32_t lane) {
    const AsMixture coat = as_coat_in(coats, lane);
    const AsVec3 paint = as_color_of_mixture(coat);
    as_set_color(colors, lane, paint);
    return as_bits_of(coat.coats > 0.0f ? as_whiteness(paint) : 0.0f);
}

AS_INLINE void as_spray_lane(bool may_be_white, const AsCoats *coats, const AsSpan *span,
                             AsColors *colors, uint32_t lane) {
    const float count = coats->coats[as_slot_of(lane)];
    const AsVec3 under = as_ground_at(span, lane);
    as_set_color(colors, lane,
                 as_choose(count > 0.0f,
                           as_sprayed_over(as_color_in(colors, lane), count, may_be_white, under),
                           under));
}

// The colours that coats show over a span's ground.
AS_SPAN_STEP void as_lay_coats(AsModel model, const AsCoats *coats, const AsSpan *span,
                               AsColors *colors) {
    if (model == AS_MODEL_CLASSIC) {
        AS_FOR_EACH_LANE (lane) {
            as_blend_lane(coats, span, colors, lane);
        }
        return;
    }
    uint32_t whitest = 0;
    AS_FOR_EACH_LANE_FINDING (lane, max : whitest) {
        whitest = as_larger(whitest, as_mix_lane(coats, colors, lane));
    }
    // NOLINTNEXTLINE(bugprone-branch-clone): it cannot see into SIMD loops
    if (as_most_of_lanes(whitest) > 0) {
        AS_FOR_EACH_LANE (lane) {
            as_spray_lane(true, coats, span, colors, lane);
        }
    } else {
        AS_FOR_EACH_LANE (lane) {
            as_spray_lane(false, coats, span, colors, lane);
        }
    }
}
