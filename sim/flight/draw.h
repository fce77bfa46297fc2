// Draws particles without moving them. Views that need more than a position are drawn only here,
// which keeps them out of the flying passes.
#pragma once

#include "sim/flight/parcels.h"
#include "sim/flight/points.h"

AS_INLINE AsVec3 as_velocity_in_slot(const AsFlight *flight, uint64_t slot) {
    if (flight->model == AS_MODEL_CLASSIC) {
        return as_point_of(flight->pool.places[slot], flight->pool.remainders[slot]).velocity;
    }
    const AsQuad motion = flight->pool.motions[slot];
    return as_vec3(as_unpack_velocity(motion.x), as_unpack_velocity(motion.y),
                   as_unpack_velocity(motion.z));
}

AS_INLINE uint32_t as_ramp_layer(const AsFlight *flight, uint64_t slot) {
    const AsSplatView *view = &flight->splat;
    float value = 0.0f;
    if (view->coloring == AS_COLOR_BY_SPEED) {
        value = as_length(as_velocity_in_slot(flight, slot));
    } else if (flight->model == AS_MODEL_SPRAY) {
        value = as_sqrt(as_float_of(flight->pool.places[slot].w));
    }
    const float place = view->ramp_offset + view->ramp_layers_per_octave * as_log2(value);
    return (uint32_t)(int32_t)as_clamp(place, 0.0f, view->ramp_last_layer);
}

// An empty slot holds NaN, which is out of view.
AS_INLINE void as_draw_slot(const AsFlight *flight, const AsBatch *batch, uint32_t slot) {
    const AsSplatView *view = &flight->splat;
    const AsPaint *paint = &flight->paints[batch->paint];
    const AsVec3 position = as_position_of(flight->pool.places[batch->from + slot]);
    const uint32_t layer = view->coloring == AS_COLOR_BY_PAINT
                               ? paint->mist_layer
                               : as_ramp_layer(flight, batch->from + slot);
    as_add_splat(
        view->layers + (size_t)layer * view->width * view->height,
        as_hidden_by_parts(view, as_splat_of(view, paint->mist_weight, position), position));
}
