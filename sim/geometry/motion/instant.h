// What distance.h, touch.h and sight.h tell of still parts, for all bodies at one instant.
#pragma once

#include "sim/geometry/distance.h"
#include "sim/geometry/motion/stance.h"
#include "sim/geometry/sight.h"

// The nearest surface.
typedef struct AsNearby {
    AsGap gap;
    AsVec3 velocity; // of its nearest point
    AsVec3 shift;    // of the middle of its part, from where that is at rest
    float calm_s;    // in which no body can get much nearer
} AsNearby;

AS_INLINE AsNearby as_still_nearby(AsGap gap) {
    const AsNearby nearby = {gap, {0, 0, 0}, {0, 0, 0}, INFINITY};
    return nearby;
}

// No surface of a body whose pivot is at `place` is nearer than this.
AS_INLINE float as_least_height(const AsBody *body, AsVec3 place, AsVec3 point) {
    return as_length(as_sub(point, place)) - body->reach;
}

#define AS_LEAST_APPROACH 0.005f // m; or a body that is very near would halt time

// For a body that is no nearer than either height. Beyond its reach, its turning plays no part.
AS_INLINE float as_calm_time(const AsBody *body, float least_height, float nearest_height,
                             float pace) {
    const float approach = 0.7f * as_max(least_height, nearest_height) + AS_LEAST_APPROACH;
    return as_max(approach * as_finite_reciprocal(pace),
                  0.7f * least_height * as_finite_reciprocal(body->fastest));
}

AS_INLINE AsVec3 as_middle_of_part(const AsPart *part) {
    return as_scale(as_add(part->low, part->high), 0.5f);
}

// From a gap in the body's frame, and the middle of the part that it leads to.
AS_INLINE AsNearby as_nearby_in_stance(const AsStance *stance, AsVec3 point, AsGap gap,
                                       AsVec3 middle) {
    gap.normal = as_way_out_of_body(stance, gap.normal);
    const AsNearby nearby = {
        gap, as_velocity_in_body(stance, as_add_scaled(point, gap.normal, -gap.height)),
        as_sub(as_out_of_body(stance, middle), middle), INFINITY};
    return nearby;
}

AS_INLINE AsNearby as_nearby_at(const AsPartsView *view, float wall_depth, AsVec3 point,
                                AsMoment moment) {
    AsMapSample unused;
    AsNearby nearby = as_still_nearby(as_gap_at(view, wall_depth, point, &unused));
    for (uint32_t body = 1; body <= as_last_body(view, moment.moves); body++) {
        const AsBody *moving = &view->bodies[body - 1];
        const AsPhase phase = as_phase_at(view, moving, moment.time_s);
        const AsLeg *leg = &view->legs[phase.leg];
        const float least_height =
            as_least_height(moving, as_place_on_leg(leg, phase.along_s), point);
        const float calm_s = nearby.calm_s;
        if (least_height < nearby.gap.height) {
            const AsStance stance = as_stance_on(moving, leg, phase.along_s, phase.spin);
            const AsPartsView own = as_body_view(view, body);
            const AsGap gap =
                as_gap_with_parts(&own, as_into_body(&stance, point), nearby.gap, &unused);
            if (gap.height < nearby.gap.height) {
                nearby = as_nearby_in_stance(&stance, point, gap,
                                             as_middle_of_part(&view->parts[as_part_at(gap)]));
            }
        }
        nearby.calm_s = as_min(calm_s, as_calm_time(moving, least_height, nearby.gap.height,
                                                    as_pace_on(leg, phase.along_s)));
    }
    return nearby;
}

AS_INLINE AsTouch as_first_touch_at(const AsPartsView *view, AsVec3 from, AsVec3 to,
                                    AsMoment moment) {
    AsTouch first = as_first_touch(view, from, to);
    for (uint32_t body = 1; body <= as_last_body(view, moment.moves); body++) {
        const AsStance stance = as_stance_at(view, body, moment.time_s);
        const AsPartsView own = as_body_view(view, body);
        const AsTouch touch =
            as_first_touch(&own, as_into_body(&stance, from), as_into_body(&stance, to));
        first = touch.share < first.share ? touch : first;
    }
    return first;
}

AS_INLINE AsTouch as_first_sight_at(const AsPartsView *view, AsVec3 eye, AsVec3 ray,
                                    AsMoment moment) {
    AsTouch first = as_first_sight(view, eye, ray);
    for (uint32_t body = 1; body <= as_last_body(view, moment.moves); body++) {
        const AsStance stance = as_stance_at(view, body, moment.time_s);
        const AsPartsView own = as_body_view(view, body);
        const AsTouch sight =
            as_first_sight(&own, as_into_body(&stance, eye), as_way_into_body(&stance, ray));
        first = sight.share < first.share ? sight : first;
    }
    return first;
}

AS_INLINE AsTriangle as_triangle_at(const AsPartsView *view, uint32_t number, AsMoment moment) {
    const AsStance stance = as_stance_of_part(view, view->triangles[number].part, moment);
    return as_triangle_in_stance(&stance, &view->triangles[number]);
}
