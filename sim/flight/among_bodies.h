// Parcels in a scene where parts move. A sub-step is that of among_parts.h, as it looks to someone
// who moves with the nearest surface, and its path is searched in the frame of each body.
#pragma once

#include "sim/flight/among_parts.h"
#include "sim/geometry/motion/sweep.h"

// A parcel's flight ends with the frame, unless it expires before.
AS_INLINE double as_flight_end_s(const AsFlight *flight, const AsBatch *batch, uint32_t index) {
    return flight->end_s - (double)as_time_past_expiry(as_age(batch, index), batch->max_age);
}

// When a parcel has this much of its flight left, or has landed with that much to spare.
AS_INLINE double as_clock_of(double end_s, float time_left) {
    return end_s - (double)fabsf(time_left);
}

AS_INLINE float as_sub_step_length_by(const AsNozzle *nozzle, const AsParcel *parcel,
                                      const AsNearby *nearby, float longest) {
    const float closing = as_closing_speed(as_sub(parcel->velocity, nearby->velocity), nearby->gap);
    return as_sub_step_length_over(nozzle, parcel, nearby->gap.height, as_feature_size(nearby->gap),
                                   closing,
                                   as_min(longest, as_max(nearby->calm_s, AS_SHORTEST_SUB_STEP)));
}

AS_INLINE AsVec3 as_middle_by(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                              const AsParcel *parcel, const AsNearby *nearby, float h) {
    AsParcel seen = *parcel;
    seen.velocity = as_sub(parcel->velocity, nearby->velocity);
    return as_add_scaled(as_middle_near(atmosphere, nozzle, &seen, nearby->gap, h),
                         nearby->velocity, 0.5f * h);
}

// `air` is the mean, with the wind.
AS_INLINE AsVec3 as_gusty_air_by(const AsAtmosphere *atmosphere, const AsNozzle *nozzle,
                                 AsParcel *parcel, AsAir air, const AsNearby *nearby, float h) {
    const AsVec3 push = as_push_of(nearby);
    AsParcel seen = *parcel;
    seen.velocity = as_sub(parcel->velocity, push);
    air.velocity = as_sub(air.velocity, push);
    const AsVec3 gusty = as_gusty_air_near(atmosphere, nozzle, &seen, air, nearby->gap, h);
    parcel->gust = as_vec3(seen.gust.x, seen.gust.y, seen.gust.z);
    parcel->noise = seen.noise;
    return as_add(gusty, push);
}

AS_INLINE AsStep as_step_by(AsVec3 from, float time_left, AsVec3 air_velocity,
                            const AsNearby *nearby, float drag_rate, float h) {
    const AsStep step = {
        from, time_left,
        as_drift_of(as_sub(air_velocity, nearby->velocity), nearby->gap.normal, drag_rate, h),
        false};
    return step;
}

// as_deflect, on the chord that has touched.
AS_INLINE bool as_deflect_from_body(const AsPartsView *parts, const AsContact *contact,
                                    const AsSweep *sweep, AsDrift drift, AsParcel *parcel) {
    const AsTriangle triangle = parts->triangles[contact->touch.triangle];
    const AsStance stance =
        as_stance_at(parts, contact->body, as_time_in_sweep(sweep, contact->share));
    const AsStep chord = {
        contact->from, 0.0f, {as_way_into_body(&stance, drift.velocity), drift.rise}, false};
    AsVec3 end = contact->to;
    if (!as_deflect(&triangle, as_least_height_over(parts, &triangle, parcel), &chord,
                    (float)(sweep->to_s - sweep->from_s) * contact->span, &end)) {
        return false;
    }
    parcel->position =
        as_add_scaled(sweep->to, as_way_out_of_body(&stance, as_sub(end, contact->to)),
                      as_reciprocal(contact->span));
    return true;
}

// as_meet_part, with its searches. A parcel that waits in a crease is carried along by that body,
// and lands on any other that it meets on the way.
AS_INLINE void as_meet_bodies(const AsPartsView *parts, const AsStep *step, double end_s,
                              AsParcel *parcel, uint32_t *cell) {
    AsSweep sweep = {step->from, parcel->position, as_clock_of(end_s, step->time_left),
                     as_clock_of(end_s, parcel->time_left)};
    uint32_t carrier = AS_NOWHERE;
    for (int search = 0; as_is_finite_place(sweep.to); search++, sweep.to = parcel->position) {
        const AsContact contact = as_first_contact(parts, &sweep, carrier);
        if (contact.touch.triangle == AS_NOWHERE) {
            return;
        }
        if (search == 0 && as_deflect_from_body(parts, &contact, &sweep, step->drift, parcel)) {
            continue;
        }
        if (search == 1 && contact.share > 0.0f) {
            carrier = contact.body;
            const AsStance before = as_stance_at(parts, carrier, sweep.from_s);
            const AsStance after = as_stance_at(parts, carrier, sweep.to_s);
            parcel->position = as_out_of_body(&after, as_into_body(&before, sweep.from));
            parcel->time_left = fabsf(parcel->time_left);
            continue;
        }
        const float step_s = step->time_left - fabsf(parcel->time_left);
        parcel->time_left = -as_max(step->time_left - contact.share * step_s, 1e-20f);
        const AsStance stance =
            as_stance_at(parts, contact.body, as_clock_of(end_s, parcel->time_left));
        const AsVec3 point =
            as_add_scaled(contact.from, as_sub(contact.to, contact.from), contact.touch.share);
        parcel->position = as_out_of_body(&stance, point);
        *cell = as_cell_at(parts, &parts->triangles[contact.touch.triangle], point, contact.from);
        return;
    }
}

// The flight ends at `end_s`. If the parcel lands on a part, `cell` says where.
AS_INLINE void as_sub_step_among_bodies(const AsFlight *flight, const AsNozzle *nozzle,
                                        const AsAirBox *box, double end_s, AsParcel *parcel,
                                        float longest, uint32_t *cell) {
    const AsAtmosphere *atmosphere = &flight->atmosphere;
    const AsVec3 from = parcel->position;
    const float time_left = parcel->time_left;
    const AsNearby first = as_nearby_at(&flight->parts, flight->wall_depth, from,
                                        as_moment(true, as_clock_of(end_s, time_left)));
    const float h = as_sub_step_length_by(nozzle, parcel, &first, longest);
    const AsVec3 middle = as_middle_by(atmosphere, nozzle, parcel, &first, h);
    const AsNearby nearby = as_nearby_at(&flight->parts, flight->wall_depth, middle,
                                         as_moment(true, as_clock_of(end_s, time_left - 0.5f * h)));
    const AsCorrection solved =
        box ? as_correction_at(box, flight->air_nodes, middle, nearby.gap) : as_no_correction();
    AsAir air = as_air_near(atmosphere, nozzle, parcel, middle, nearby.gap, solved, h);
    air.velocity = as_add(
        air.velocity, as_wind_by(atmosphere, as_obstacle_at(atmosphere, &flight->parts, nearby.gap),
                                 middle, &nearby));
    const AsVec3 air_velocity = as_gusty_air_by(atmosphere, nozzle, parcel, air, &nearby, h);
    const AsDrag drag = as_drag_ahead(atmosphere, nozzle, parcel, air_velocity, h);
    const AsStep step = as_step_by(from, time_left, air_velocity, &nearby, drag.rate, h);
    as_advance(atmosphere, nozzle, parcel, air_velocity, drag, h,
               as_gap_to_wall(flight->wall_depth, from).height);
    as_meet_bodies(&flight->parts, &step, end_s, parcel, cell);
}
