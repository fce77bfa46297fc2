// A parcel by itself, as the host flies it for trials and queries. The back ends take the same
// sub-step apart, to keep their lanes busy.
#pragma once

#include "sim/flight/among_bodies.h"
#include "sim/geometry/touch.h"

// The flight ends at `end_s`. If the parcel lands on a part, `cell` says where.
static inline void as_sub_step_alone(const AsFlight *flight, const AsNozzle *nozzle,
                                     const AsAirBox *box, double end_s, AsParcel *parcel,
                                     float longest, uint32_t *cell) {
    if (!as_is_among_parts(flight)) {
        as_sub_step(&flight->atmosphere, nozzle, parcel, longest);
        return;
    }
    if (as_has_motion(&flight->parts)) {
        as_sub_step_among_bodies(flight, nozzle, box, end_s, parcel, longest, cell);
        return;
    }
    AsStep step;
    bool may_touch = as_sub_step_among_parts(flight, nozzle, box, parcel, longest, &step);
    while (may_touch) {
        const AsTouch touch = as_first_touch(&flight->parts, step.from, parcel->position);
        may_touch = as_meet_part(&flight->parts, touch, &step, parcel, cell);
    }
}
