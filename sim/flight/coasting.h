// Where resting mist is drawn: on along its velocity, but not through the nearest surface.
#pragma once

#include "sim/flight/among_parts.h"

// For so many frames since a batch was stored. Mist slows as its jet spreads, and at its full speed
// would be drawn with gaps and rings.
AS_INLINE float as_coasting_time(const AsBatch *batch, uint32_t frames) {
    const float stored_age = as_index_to_float(batch->frames_flown - batch->frames_behind) + 1e-6f;
    return as_frames_to_seconds(frames) * stored_age *
           as_reciprocal(stored_age + 0.6f * as_index_to_float(frames));
}

AS_INLINE AsVec3 as_coasted_to_wall(AsVec3 position, AsVec3 velocity, float seconds) {
    const AsVec3 ahead = as_add_scaled(position, velocity, seconds);
    return as_vec3(ahead.x, ahead.y, as_max(ahead.z, 0.0f));
}

AS_INLINE AsVec3 as_coasted_near(AsVec3 position, AsVec3 velocity, AsGap gap, float seconds) {
    const AsVec3 path = as_scale(velocity, seconds);
    const float lift = as_max(-0.75f * gap.height - as_dot(path, gap.normal), 0.0f);
    return as_add_scaled(as_add(position, path), gap.normal, lift);
}

AS_INLINE AsSplat as_coasting_splat(const AsFlight *flight, bool among_parts, float weight,
                                    AsVec3 position, AsVec3 velocity, float seconds) {
    if (!among_parts) {
        return as_splat_of(&flight->splat, weight, as_coasted_to_wall(position, velocity, seconds));
    }
    AsMapSample unused;
    position =
        as_coasted_near(position, velocity,
                        as_gap_at(&flight->parts, flight->wall_depth, position, &unused), seconds);
    return as_hidden_by_parts(&flight->splat, as_splat_of(&flight->splat, weight, position),
                              position);
}
