// Classic particles in and out of the pool, at 28 bytes each:
//   place: position, velocity x      remainder: velocity y and z      index in the batch
// They are updated in place, and the index is read only when it is needed, so a frame reads 24
// bytes for each, and writes as many unless the batch rests. One that leaves the air leaves an
// empty slot, until the pool is packed.
#pragma once

#include "sim/flight/batch.h"
#include "sim/flight/classic.h"

#define AS_EMPTY_SLOT 0xffffffffU // a NaN, as the x of a place

AS_INLINE AsPoint as_point_of(AsQuad place, AsPair remainder) {
    const AsPoint point = {
        as_position_of(place),
        as_vec3(as_float_of(place.w), as_float_of(remainder.x), as_float_of(remainder.y))};
    return point;
}

AS_INLINE AsPair as_point_remainder(AsPoint point) {
    const AsPair remainder = {as_bits_of(point.velocity.y), as_bits_of(point.velocity.z)};
    return remainder;
}

// Takes the steps again that were not stored. None of them has met the wall.
AS_INLINE AsPoint as_caught_up(const AsFlight *flight, const AsBatch *batch, AsPoint point) {
    for (uint32_t frame = 0; frame < batch->frames_behind; frame++) {
        point = as_classic_step(point, flight->atmosphere.gravity, flight->drag, AS_FRAME_S);
    }
    return point;
}

AS_INLINE AsPoint as_point_in_slot(const AsFlight *flight, const AsBatch *batch, uint32_t slot) {
    const uint64_t at = batch->from + slot;
    return as_caught_up(flight, batch,
                        as_point_of(flight->pool.places[at], flight->pool.remainders[at]));
}

AS_INLINE AsPoint as_point_emit(const AsBatch *batch, const AsPaint *paint, uint32_t index) {
    const AsVec3 offset =
        batch->share_step > 0.0f
            ? as_shell_offset(batch->first_share + batch->share_step * as_index_to_float(index))
            : as_ball_offset(as_random_stream(batch->key, (uint32_t)batch->first_id + index));
    const AsPoint point = {as_add_scaled(as_birthplace(batch, index), offset, batch->radius),
                           paint->velocity};
    return point;
}

// Whether every particle of the batch is already born and none expires in this frame.
AS_INLINE bool as_flies_whole_frame(const AsBatch *batch) {
    return batch->frames_flown > 0 && batch->first_age <= batch->max_age;
}

AS_INLINE float as_height_above_wall(const AsPaperPlace *paper, AsVec3 position) {
    return as_dot(as_sub(position, paper->center), paper->normal);
}

// False for NaN, which so leaves the air.
AS_INLINE bool as_stays_clear(const AsPaperPlace *paper, AsVec3 start, AsVec3 end) {
    return as_min(as_height_above_wall(paper, start), 1.0f) >= 0.0f &&
           as_height_above_wall(paper, end) > 0.0f;
}

// For a step that does not stay clear.
AS_INLINE AsSurface as_point_land(const AsFlight *flight, const AsBatch *batch, uint32_t index,
                                  AsVec3 start, AsVec3 end) {
    const AsPaperPlace *paper = &flight->paper;
    const float height = as_height_above_wall(paper, start);
    const float flown = height > 0.0f ? height / (height - as_height_above_wall(paper, end)) : 0.0f;
    const AsVec3 offset = as_sub(as_add_scaled(start, as_sub(end, start), flown), paper->center);
    const float age = as_age(batch, index);
    const float before_end_s = as_time_past_expiry(age, batch->max_age) +
                               (1.0f - flown) * as_flight_time(age, batch->max_age, AS_FRAME_S);
    const AsVec3 on_wall = as_vec3(as_dot(offset, paper->right), as_dot(offset, paper->up), 0.0f);
    const AsHitRecord hit = {batch->first_id + index, on_wall, before_end_s, 0.0f, 0, 0, 0};
    const AsLanding landing = as_land(flight, batch->paint, hit);
    if (landing.surface != AS_SURFACE_WALL) {
        as_count_hits(&flight->fresh, batch->paint, landing.cell, 1);
    }
    return landing.surface;
}

// From a slot of the batch to another of its new ones, up to date.
AS_INLINE void as_move_point(const AsFlight *flight, const AsBatch *batch, uint32_t from,
                             uint32_t to) {
    const AsPoolView *pool = &flight->pool;
    const AsPoint point = as_point_in_slot(flight, batch, from);
    pool->places[batch->to + to] = as_place_of(point.position, point.velocity.x);
    pool->remainders[batch->to + to] = as_point_remainder(point);
    pool->indices[batch->to + to] = pool->indices[batch->from + from];
}
