// Draws particles without moving them. Views that need more than a position are drawn only here,
// which keeps them out of the flying passes.
#pragma once

#include "sim/flight/coasting.h"
#include "sim/flight/points.h"

AS_INLINE uint32_t as_ramp_layer(const AsSplatView *view, float value) {
    const float place = view->ramp_offset + view->ramp_layers_per_octave * as_log2(value);
    return (uint32_t)(int32_t)as_clamp(place, 0.0f, view->ramp_last_layer);
}

// An empty slot holds NaN, which is out of view.
AS_INLINE void as_draw_slot(const AsFlight *flight, const AsBatch *batch, uint32_t slot) {
    const AsSplatView *view = &flight->splat;
    const AsPaint *paint = &flight->paints[batch->paint];
    const float weight = paint->mist_weight * batch->fade;
    AsSplat splat;
    AsVec3 velocity;
    float diameter = 0.0f;
    if (flight->model == AS_MODEL_CLASSIC) {
        const AsPoint point = as_point_in_slot(flight, batch, slot);
        velocity = point.velocity;
        splat = as_splat_of(view, weight, point.position);
    } else {
        const AsQuad place = flight->pool.places[batch->from + slot];
        velocity = as_velocity_of(flight->pool.motions[batch->from + slot]);
        diameter = as_sqrt(as_float_of(place.w));
        splat = as_coasting_splat(flight, as_is_among_parts(flight), weight, as_position_of(place),
                                  velocity, as_coasting_time(batch, batch->frames_behind));
    }
    const float value = view->coloring == AS_COLOR_BY_SPEED ? as_length(velocity) : diameter;
    const uint32_t layer =
        view->coloring == AS_COLOR_BY_PAINT ? paint->mist_layer : as_ramp_layer(view, value);
    as_add_splat(view->layers + (size_t)layer * view->width * view->height, splat);
}
