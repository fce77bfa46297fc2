// Where resting mist is drawn: on along its velocity, but not through the nearest surface.
#pragma once

#include "sim/flight/among_parts.h"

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
    position = as_coasted_near(position, velocity, as_gap_at(flight, position), seconds);
    return as_hidden_by_parts(&flight->splat, as_splat_of(&flight->splat, weight, position),
                              position);
}
