// What a span shows at present: swatches for the picture, and readings for the host. Neither
// changes the span, so a run is the same whether it is drawn or not.
#pragma once

#include "sim/base/random.h"
#include "sim/base/swatch.h"
#include "sim/film/span.h"

#define AS_GLOSS_FRAMES 16 // between two looks at a span that is only drying
#define AS_MATT_UM 4.0f    // of solvent: less leaves separate droplets, which do not shine
#define AS_GLOSSY_UM 30.0f
#define AS_FLAT_UM 20.0f // of film: less shows no relief

typedef struct AsLooks {
    AsColors colors;
    float solvent_um[AS_OWN_LANES];
} AsLooks;

AS_INLINE void as_look_at_lane(bool is_wet, const AsSpan *span, const AsWetSpan *wet,
                               const AsWet *hit, float seconds, AsCoats *coats, AsLooks *looks,
                               uint32_t lane) {
    const AsWet paint = as_all_wet(is_wet, span, wet, hit, lane);
    as_set_coat(coats, lane, paint.mixture);
    looks->solvent_um[as_slot_of(lane)] = as_dried(paint, as_share_unset(paint, seconds)).solvent;
}

AS_SPAN_STEP void as_look_at_span(const AsCoating *coating, uint32_t number, AsLooks *looks) {
    const AsSpan *span = &coating->spans[number];
    const AsWetSpan *wet = &coating->wet[number];
    const AsWet hit = as_waiting_hit(&span->head);
    const float seconds = as_seconds_behind(coating, &span->head);
    AsCoats coats;
    // NOLINTNEXTLINE(bugprone-branch-clone): it cannot see into SIMD loops
    if (span->head.is_wet) {
        AS_FOR_EACH_LANE (lane) {
            as_look_at_lane(true, span, wet, &hit, seconds, &coats, looks, lane);
        }
    } else if (as_has_hits(&span->head)) {
        AS_FOR_EACH_LANE (lane) {
            as_look_at_lane(false, span, wet, &hit, seconds, &coats, looks, lane);
        }
    } else {
        AS_FOR_EACH_LANE (lane) {
            as_set_color(&looks->colors, lane, as_ground_at(span, lane));
            looks->solvent_um[as_slot_of(lane)] = 0.0f;
        }
        return;
    }
    as_lay_coats(coating->model, &coats, span, &looks->colors);
}

// A span's part of the paper, and the film round it.
typedef struct AsRelief {
    const double *film_um, *above, *below, *left, *right;
    float column, row, columns;
    float slope_per_um; // of the difference between two texels on either side
} AsRelief;

// Added to the root of the light, which keeps the hue as the eye sees it.
AS_INLINE float as_with_shine(float linear, float shine) {
    const float root = shine + (1.0f - shine) * as_sqrt(linear);
    return root * root;
}

// A lamp stands above and to the left. Wet paint also mirrors it, and the soft bands of a window.
AS_INLINE AsVec3 as_lit_paint(AsVec3 color, float slope_x, float slope_y, float gloss,
                              float place) {
    const float x = 6.0f * slope_x, y = 6.0f * slope_y; // real drips are too flat to show on texels
    const float facing = (0.5f * x + 0.85f * y) * as_rsqrt(1.0f + x * x + y * y);
    const float glint = as_exp2(-14.0f * ((x - 0.4f) * (x - 0.4f) + (y - 0.48f) * (y - 0.48f)));
    const float band = 0.5f + 0.5f * as_sin_turns(place + 1.5f * (x + y));
    const float shine = gloss * (0.5f * glint + 0.05f + 0.1f * band * band * band);
    const AsVec3 lit = as_scale(color, 1.0f + 0.55f * facing);
    return as_vec3(as_with_shine(lit.x, shine), as_with_shine(lit.y, shine),
                   as_with_shine(lit.z, shine));
}

AS_INLINE uint32_t as_swatch_in_relief(const AsRelief *relief, const AsLooks *looks,
                                       uint32_t lane) {
    const float onward = relief->column + (float)(int32_t)lane;
    const float wraps = onward >= relief->columns ? 1.0f : 0.0f;
    const float column = onward - wraps * relief->columns;
    const float film_um = (float)relief->film_um[lane];
    const float solvent_um = looks->solvent_um[as_slot_of(lane)];
    const float scale = relief->slope_per_um *
                        as_rise_between(film_um, AS_FLAT_UM, 2 * AS_FLAT_UM) *
                        (1.0f + solvent_um / as_max(film_um, AS_FLAT_UM));
    const float inside = as_min(as_min(column, relief->columns - 1.0f - column), 1.0f);
    return as_swatch_pack(
        as_lit_paint(as_color_in(&looks->colors, lane),
                     inside * scale * (float)(relief->right[lane] - relief->left[lane]),
                     scale * (float)(relief->below[lane] - relief->above[lane]),
                     as_rise_between(solvent_um, AS_MATT_UM, AS_GLOSSY_UM),
                     (4.0f * column + 2.5f * (relief->row + wraps)) / relief->columns));
}

// Parts are lit when they are drawn.
AS_INLINE uint32_t as_flat_swatch(const AsLooks *looks, uint32_t texel, uint32_t lane) {
    return as_swatch_with_gloss(
        as_swatch_pack(as_color_in(&looks->colors, lane)),
        as_rise_between(looks->solvent_um[as_slot_of(lane)], AS_MATT_UM, AS_GLOSSY_UM),
        (float)(int32_t)(texel * AS_RANDOM_STRIDE >> 24) * (1.0f / 256));
}

AS_INLINE bool as_needs_showing(const AsCoating *coating, uint32_t number) {
    const uint8_t staleness = coating->staleness[number];
    const bool has_turn = (number / 8 + (uint32_t)coating->frame) % AS_GLOSS_FRAMES == 0;
    return staleness == AS_SWATCHES_STALE || (staleness == AS_SWATCHES_GLOSSY && has_turn) ||
           (staleness != AS_SWATCHES_FRESH && coating->shows_all);
}

AS_SPAN_STEP void as_show_span(const AsCoating *coating, uint32_t number) {
    const uint32_t first = number * AS_TEXELS_PER_SPAN, columns = coating->columns;
    const uint32_t end = first + AS_TEXELS_PER_SPAN;
    const double *film_um = coating->film_um + first;
    uint32_t *swatches = coating->swatches + first;
    AsLooks looks;
    as_look_at_span(coating, number, &looks);
    uint32_t found = 0; // 1 for relief, and 2 for gloss
    AS_FOR_EACH_LANE_FINDING (lane, max : found) {
        found =
            as_larger(found, as_larger((float)film_um[lane] > AS_FLAT_UM ? 1 : 0,
                                       looks.solvent_um[as_slot_of(lane)] > AS_MATT_UM ? 2 : 0));
    }
    found = as_most_of_lanes(found);
    const bool in_relief = found > 0 && end <= coating->first_cell && columns >= AS_TEXELS_PER_SPAN;
    if (in_relief) {
        const uint32_t row = first / columns;
        const AsRelief relief = {film_um,
                                 first >= columns ? film_um - columns : film_um,
                                 end + columns <= coating->first_cell ? film_um + columns : film_um,
                                 first > 0 ? film_um - 1 : film_um,
                                 film_um + 1,
                                 (float)(first % columns),
                                 (float)row,
                                 (float)columns,
                                 0.5f / coating->texel_um};
        AS_FOR_EACH_LANE (lane) {
            swatches[lane] = as_swatch_in_relief(&relief, &looks, lane);
        }
    } else {
        AS_FOR_EACH_LANE (lane) {
            swatches[lane] = as_flat_swatch(&looks, first + lane, lane);
        }
    }
    as_mark_span(coating->staleness, number,
                 found > 1 ? AS_SWATCHES_GLOSSY
                           : (in_relief ? AS_SWATCHES_RELIEF : AS_SWATCHES_FRESH));
}

// A part's run counts what is still to come, until its paint holds.
AS_SPAN_STEP void as_read_span(const AsCoating *coating, uint32_t number,
                               AsTexelReading *readings) {
    const AsSpan *span = &coating->spans[number];
    const AsWetSpan *wet = &coating->wet[number];
    const AsWet hit = as_waiting_hit(&span->head);
    const float seconds = as_seconds_behind(coating, &span->head);
    AsLooks looks;
    as_look_at_span(coating, number, &looks);
    for (uint32_t turn = 0; turn < AS_OWN_LANES; turn++) {
        const uint32_t lane = as_own_lane() + turn;
        const AsWet paint = as_all_wet(span->head.is_wet, span, wet, &hit, lane);
        const AsWet now = as_dried(paint, as_share_unset(paint, seconds));
        const bool sags = as_is_on_part(coating, number * AS_TEXELS_PER_SPAN + lane) &&
                          as_depth_um(paint) > AS_HOLDING_UM;
        const AsTexelReading reading = {as_color_in(&looks.colors, lane), as_depth_um(now),
                                        as_max(span->wettest_um[lane], as_depth_um(paint)),
                                        (span->head.was_wet ? wet->run[lane] : 0.0f) +
                                            (sags ? as_sag(paint, INFINITY) : 0.0f),
                                        now.drying_s};
        readings[lane] = reading;
    }
}
