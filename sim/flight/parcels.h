// Spray parcels in and out of the pool, at 32 bytes each:
//   place:  position, squared diameter
//   motion: three words with 24 bits of velocity over 8 bits of gust, and a tag
// The rest of an AsParcel is worked out again each frame, which is cheaper than fetching it.
#pragma once

#include "sim/flight/batch.h"

#define AS_GUST_RANGE 9.0f // deviations, from the lowest level to the highest

// A tag holds a parcel's size class at birth over its index in the batch.
AS_INLINE uint32_t as_tag_index(uint32_t tag) {
    return tag % AS_LARGEST_BATCH;
}

AS_INLINE uint32_t as_pack_motion(float velocity, float gust) {
    const float share = as_clamp(gust * (1 / AS_GUST_RANGE) + 0.5f, 0.0f, 1.0f);
    // Adding 2^23 leaves the rounded level in the low byte.
    return as_with_low_byte(as_bits_of(velocity) + 128U, as_bits_of(share * 255.0f + 8388608.0f));
}

AS_INLINE float as_unpack_velocity(uint32_t word) {
    return as_float_of(word & ~255U);
}

AS_INLINE AsVec3 as_velocity_of(AsQuad motion) {
    return as_vec3(as_unpack_velocity(motion.x), as_unpack_velocity(motion.y),
                   as_unpack_velocity(motion.z));
}

AS_INLINE float as_unpack_gust(uint32_t word) {
    return (float)(int32_t)(word & 255U) * (AS_GUST_RANGE / 255) - 0.5f * AS_GUST_RANGE;
}

AS_INLINE AsQuad as_parcel_motion(const AsParcel *parcel, uint32_t tag) {
    const AsQuad motion = {as_pack_motion(parcel->velocity.x, parcel->gust.x),
                           as_pack_motion(parcel->velocity.y, parcel->gust.y),
                           as_pack_motion(parcel->velocity.z, parcel->gust.z), tag};
    return motion;
}

AS_INLINE uint32_t as_parcel_stream(const AsBatch *batch, uint32_t index) {
    return as_random_stream(batch->key, (uint32_t)batch->first_id + index);
}

AS_INLINE uint32_t as_newborn_tag(const AsBatch *batch, const AsNozzle *nozzle, uint32_t index) {
    return as_birth_size_class(nozzle, as_parcel_stream(batch, index)) * AS_LARGEST_BATCH + index;
}

// In place of as_newborn_tag, for a nozzle with knots.
AS_INLINE uint32_t as_measured_tag(const AsFlight *flight, const AsBatch *batch,
                                   const AsNozzle *nozzle, uint32_t index) {
    const uint32_t stream = as_parcel_stream(batch, index);
    return as_measured_size_class(nozzle, flight->size_knots, stream) * AS_LARGEST_BATCH + index;
}

AS_INLINE uint32_t as_size_bin(const AsPaint *paint, uint32_t tag) {
    const float bin = paint->first_size_bin +
                      paint->size_bins_per_class * as_index_to_float(tag / AS_LARGEST_BATCH);
    return (uint32_t)(int32_t)as_clamp(bin, 0.0f, AS_SIZE_BINS - 1);
}

// All that follows from a parcel's tag, with the position and size that it was born with.
AS_INLINE AsParcel as_parcel_identity(const AsFlight *flight, const AsBatch *batch,
                                      const AsNozzle *nozzle, uint32_t tag) {
    const uint32_t index = as_tag_index(tag);
    const uint32_t stream = as_parcel_stream(batch, index);
    const float age = as_age(batch, index);
    const float span = as_frames_to_seconds(batch->frames_behind + 1);
    const float drifted = as_max(age - span, 0.0f);
    const uint32_t first_draw =
        AS_DRAW_GUSTS + (batch->frames_flown - batch->frames_behind) * AS_MAX_SUB_STEPS;

    AsParcel parcel;
    parcel.position = as_birthplace(batch, index);
    parcel.velocity = as_vec3(0, 0, 0);
    parcel.gust = as_vec3(0, 0, 0);
    as_set_birth_size(nozzle, tag / AS_LARGEST_BATCH, &parcel);
    parcel.time_left = as_flight_time(age, batch->max_age, span);
    parcel.noise = stream + first_draw * AS_RANDOM_STRIDE;
    parcel.axis = as_normalize(
        as_add_scaled(batch->direction, batch->direction_step, as_index_to_float(index)));
    parcel.origin = as_add_scaled(parcel.position, parcel.axis, -nozzle->origin_distance);
    parcel.origin = as_add_scaled(parcel.origin, flight->atmosphere.drift, drifted);
    return parcel;
}

AS_INLINE AsParcel as_parcel_emit(const AsFlight *flight, const AsBatch *batch,
                                  const AsNozzle *nozzle, uint32_t tag) {
    AsParcel parcel = as_parcel_identity(flight, batch, nozzle, tag);
    parcel.velocity =
        as_birth_velocity(nozzle, parcel.axis, as_parcel_stream(batch, as_tag_index(tag)));
    parcel.gust = as_random_gust(as_mix(parcel.noise), 1.0f);
    return parcel;
}

AS_INLINE AsParcel as_parcel_resume(const AsFlight *flight, const AsBatch *batch,
                                    const AsNozzle *nozzle, AsQuad place, AsQuad motion) {
    AsParcel parcel = as_parcel_identity(flight, batch, nozzle, motion.w);
    parcel.position = as_position_of(place);
    parcel.diameter2 = as_float_of(place.w);
    parcel.velocity = as_velocity_of(motion);
    parcel.gust =
        as_vec3(as_unpack_gust(motion.x), as_unpack_gust(motion.y), as_unpack_gust(motion.z));
    return parcel;
}

// For a nozzle with a fan: turns a parcel that was just emitted or resumed into its own jet.
// `is_shaped` is as_fan_is_shaped, which a SIMD loop must ask before it starts.
AS_INLINE void as_fan_out(const AsBatch *batch, const AsNozzle *nozzle, bool is_shaped,
                          uint32_t tag, AsParcel *parcel) {
    const uint32_t index = as_tag_index(tag);
    const AsVec3 axis = parcel->axis;
    const AsVec3 wide = as_add_scaled(batch->wide, batch->wide_step, as_index_to_float(index));
    const AsFanRay ray = as_fan_ray(nozzle, is_shaped, axis,
                                    as_normalize(as_add_scaled(wide, axis, -as_dot(wide, axis))),
                                    as_parcel_stream(batch, index));
    parcel->axis = ray.jet_axis;
    parcel->origin =
        as_add_scaled(parcel->origin, as_sub(axis, ray.jet_axis), nozzle->origin_distance);
    const AsVec3 born = as_scale(ray.direction, nozzle->speed);
    parcel->velocity = as_choose(batch->frames_flown == 0, born, parcel->velocity);
}

// For a parcel that has not landed in this frame.
AS_INLINE bool as_has_expired(const AsBatch *batch, uint32_t tag) {
    return batch->errand == AS_FLY_OUT || as_age(batch, as_tag_index(tag)) > batch->max_age;
}

// Of its volume at the nozzle, in parts of AS_WHOLE_VOLUME.
AS_INLINE uint32_t as_volume_left(const AsNozzle *nozzle, const AsParcel *parcel) {
    const float share2 =
        parcel->diameter2 * nozzle->core_share * nozzle->core_share * as_reciprocal(parcel->core2);
    return (uint32_t)(int32_t)(AS_WHOLE_VOLUME * share2 * as_sqrt(share2) + 0.5f);
}

// For a parcel whose time_left is negative. `cell` is on a part, or AS_NOWHERE for the wall.
// The caller lays its paint.
AS_INLINE AsLanding as_parcel_land(const AsFlight *flight, const AsBatch *batch, uint32_t index,
                                   const AsParcel *parcel, uint32_t cell) {
    AsHitRecord hit = {
        batch->first_id + index, parcel->position, 0.0f, as_sqrt(parcel->diameter2), cell, 0, 0};
    hit.before_end_s =
        as_time_past_expiry(as_age(batch, index), batch->max_age) - parcel->time_left;
    if (cell == AS_NOWHERE) {
        hit.position = as_sub(hit.position, flight->paper.center);
        return as_land(flight, batch->paint, hit);
    }
    const AsLanding landing = {as_surface_with_cell(&flight->parts, cell), cell};
    as_log_hit(flight, batch->paint, hit, landing.surface);
    return landing;
}
