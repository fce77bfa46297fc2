// Gets at the paint on a span's texels.
#pragma once

#include "sim/film/lanes.h"

// A mixture, or a colour, for each lane.
typedef struct AsCoats {
    float weight[3][AS_OWN_LANES], weighted[3][AS_OWN_LANES], white[AS_OWN_LANES];
} AsCoats;

typedef struct AsColors {
    float of[3][AS_OWN_LANES];
} AsColors;

AS_INLINE AsWet as_load_wet(const AsWetSpan *span, uint32_t lane) {
    AsWet wet;
#define AS_LOAD(index, field) wet.field = span->paint[index][lane];
    AS_FOR_WET_FIELDS(AS_LOAD)
#undef AS_LOAD
    return wet;
}

AS_INLINE void as_store_wet(AsWetSpan *span, uint32_t lane, AsWet wet) {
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

AS_INLINE AsMixture as_coat_in(const AsCoats *coats, uint32_t lane) {
    const uint32_t slot = as_slot_of(lane);
    const AsMixture coat = {
        as_vec3(coats->weight[0][slot], coats->weight[1][slot], coats->weight[2][slot]),
        as_vec3(coats->weighted[0][slot], coats->weighted[1][slot], coats->weighted[2][slot]),
        coats->white[slot]};
    return coat;
}

AS_INLINE void as_set_coat(AsCoats *coats, uint32_t lane, AsMixture coat) {
    const uint32_t slot = as_slot_of(lane);
    coats->weight[0][slot] = coat.weight.x;
    coats->weight[1][slot] = coat.weight.y;
    coats->weight[2][slot] = coat.weight.z;
    coats->weighted[0][slot] = coat.weighted.x;
    coats->weighted[1][slot] = coat.weighted.y;
    coats->weighted[2][slot] = coat.weighted.z;
    coats->white[slot] = coat.white;
}

AS_INLINE AsVec3 as_ground_at(const AsSpan *span, uint32_t lane) {
    return as_vec3(span->ground[0][lane], span->ground[1][lane], span->ground[2][lane]);
}

AS_INLINE void as_set_ground(AsSpan *span, uint32_t lane, AsVec3 color) {
    span->ground[0][lane] = color.x;
    span->ground[1][lane] = color.y;
    span->ground[2][lane] = color.z;
}

// One of the hits that wait on a span.
AS_INLINE AsWet as_waiting_hit(const AsSpanHead *head) {
    return as_wet_of_hit(&head->paint, head->solvent / as_max(head->hits, 1.0f));
}

// A texel's wet paint at the span's clock, with the hits that wait. `is_wet` is the head's.
AS_INLINE AsWet as_all_wet(bool is_wet, const AsSpan *span, const AsWetSpan *wet, const AsWet *hit,
                           uint32_t lane) {
    return as_wet_with(is_wet ? as_load_wet(wet, lane) : as_no_wet(), *hit,
                       span->earlier_hits[lane] + span->latest_hits[lane]);
}

// No texel of the span is deeper.
AS_INLINE float as_deepest_with_hits(const AsSpanHead *head) {
    return head->deepest_um + head->most_hits * as_depth_um(as_waiting_hit(head));
}

AS_INLINE float as_seconds_behind(const AsCoating *coating, const AsSpanHead *head) {
    return (float)(coating->frame - head->clock) * (1.0f / AS_FRAMES_PER_SECOND);
}

AS_INLINE bool as_is_on_part(const AsCoating *coating, uint32_t texel) {
    return texel - coating->first_cell < coating->cells;
}

AS_INLINE void as_lay_lane(AsOptics optics, const AsCoats *coats, const AsSpan *span,
                           AsColors *colors, uint32_t lane) {
    as_set_color(colors, lane,
                 as_reflectance_with(optics, as_coat_in(coats, lane), as_ground_at(span, lane)));
}

// The colours that coats show over a span's ground.
AS_SPAN_STEP void as_lay_coats(AsModel model, const AsCoats *coats, const AsSpan *span,
                               AsColors *colors) {
    uint32_t white = 0;
    AS_FOR_EACH_LANE_FINDING (lane, max : white) {
        white = as_larger(white, as_bits_of(coats->white[as_slot_of(lane)]));
    }
    if (model == AS_MODEL_CLASSIC) {
        AS_FOR_EACH_LANE (lane) {
            as_lay_lane(AS_OPTICS_CLASSIC, coats, span, colors, lane);
        }
    } else if (as_most_of_lanes(white) == 0) {
        AS_FOR_EACH_LANE (lane) {
            as_lay_lane(AS_OPTICS_PLAIN, coats, span, colors, lane);
        }
    } else {
        AS_FOR_EACH_LANE (lane) {
            as_lay_lane(AS_OPTICS_TINTED, coats, span, colors, lane);
        }
    }
}
