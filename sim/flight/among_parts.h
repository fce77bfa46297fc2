// Parcels in a scene with parts, or without the wall. A step is first flown as if no part could
// stop it, and is then cut short where its path touches one.
#pragma once

#include "sim/flight/near_parts.h"
#include "sim/flight/parcels.h"
#include "sim/geometry/cells.h"
#include "sim/geometry/distance.h"

// What as_meet_part must know of a parcel's latest step.
typedef struct AsStep {
    AsVec3 from;
    float time_left; // before it
    AsDrift drift;
    bool deflected;
} AsStep;

// `box` is NULL for the closed form alone. Tells whether the triangles must be searched.
AS_INLINE bool as_sub_step_among_parts(const AsFlight *flight, const AsNozzle *nozzle,
                                       const AsAirBox *box, AsParcel *parcel, float longest,
                                       AsStep *step) {
    const AsAtmosphere *atmosphere = &flight->atmosphere;
    const AsVec3 from = parcel->position;
    AsMapSample sample = {{0, 0, 0}, 0, {0, 0, 0}, 0};
    const AsGap first_gap = as_gap_at(&flight->parts, flight->wall_depth, from, &sample);
    const float h = as_sub_step_length_near(nozzle, parcel, first_gap, longest);
    const AsVec3 middle = as_middle_near(atmosphere, nozzle, parcel, first_gap, h);
    const AsGap gap = as_gap_at(&flight->parts, flight->wall_depth, middle, &sample);
    const AsCorrection solved =
        box ? as_correction_at(box, flight->air_nodes, middle, gap) : as_no_correction();
    AsAir air = as_air_near(atmosphere, nozzle, parcel, middle, gap, solved, h);
    if (as_is_windy(atmosphere)) {
        air.velocity = as_add(air.velocity, as_wind_at(atmosphere, &flight->parts, middle, gap));
    }
    const AsVec3 air_velocity = as_gusty_air_near(atmosphere, nozzle, parcel, air, gap, h);
    const AsDrag drag = as_drag_ahead(atmosphere, nozzle, parcel, air_velocity, h);
    step->from = from;
    step->deflected = false;
    step->time_left = parcel->time_left;
    step->drift = as_drift_of(air_velocity, gap.normal, drag.rate, h);
    as_advance(atmosphere, nozzle, parcel, air_velocity, drag, h,
               as_gap_to_wall(flight->wall_depth, from).height);
    return as_may_touch(&flight->parts, sample, from, parcel->position, gap.normal);
}

// A parcel that is any lower sticks.
AS_INLINE float as_least_height_over(const AsPartsView *parts, const AsTriangle *triangle,
                                     const AsParcel *parcel) {
    return as_max(0.5e-6f * as_sqrt(parcel->diameter2), 2.0f * parts->parts[triangle->part].skin);
}

// Moves `to` out from the triangle to where the parcel would be if the air had followed it. False
// if it would touch even so.
AS_INLINE bool as_deflect(const AsTriangle *triangle, float least_height, const AsStep *step,
                          float step_s, AsVec3 *to) {
    const float side = as_in_triangle_frame(triangle, step->from).z < 0.0f ? -1.0f : 1.0f;
    const AsVec3 normal = as_scale(as_cross(triangle->x_axis, triangle->y_axis), side);
    const float lift = step_s * as_false_approach(step->drift, normal);
    *to = as_add_scaled(*to, normal, lift);
    return side * as_in_triangle_frame(triangle, *to).z > least_height;
}

// Acts on what the search of a step has found. If the parcel lands, `cell` is set to its cell of
// film. Tells whether it was deflected instead, onto a path that must be searched in turn.
AS_INLINE bool as_meet_part(const AsPartsView *parts, AsTouch touch, AsStep *step, AsParcel *parcel,
                            uint32_t *cell) {
    if (touch.triangle == AS_NOWHERE) {
        return false;
    }
    if (step->deflected) { // from one triangle into another: it waits in the crease for a gust
        parcel->position = step->from;
        parcel->time_left = fabsf(parcel->time_left);
        return false;
    }
    const float step_s = step->time_left - fabsf(parcel->time_left);
    const AsVec3 to = parcel->position;
    const AsTriangle triangle = parts->triangles[touch.triangle];
    const float least_height = as_least_height_over(parts, &triangle, parcel);
    step->deflected = as_deflect(&triangle, least_height, step, step_s, &parcel->position);
    if (!step->deflected) {
        parcel->position = as_add_scaled(step->from, as_sub(to, step->from), touch.share);
        parcel->time_left = -as_max(step->time_left - touch.share * step_s, 1e-20f);
        *cell = as_cell_at(parts, &triangle, parcel->position, step->from);
    }
    return step->deflected;
}
