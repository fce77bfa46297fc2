// Where a point that moves for a while first touches a body that moves meanwhile.
//
// Seen from a body that turns, a straight path is a curve, which is followed in chords. They end at
// the corners of the body's own path too. Each begins where the last has ended, from one path to
// the next too. So a point cannot get from one side of a sheet to the other without a chord that
// touches it, however thin and fast the sheet is.
#pragma once

#include "sim/geometry/motion/instant.h"

#define AS_CHORD_RADIANS 0.1f // a chord then strays by 1/800 of its distance from the axis
#define AS_MOST_CHORDS 1024

typedef struct AsSweep {
    AsVec3 from, to;
    double from_s, to_s;
} AsSweep;

typedef struct AsContact {
    float share; // of the whole sweep
    uint32_t body;
    AsTouch touch;   // on the chord
    AsVec3 from, to; // its ends, in the body's frame
    float span;      // its share of the sweep
} AsContact;

AS_INLINE double as_time_in_sweep(const AsSweep *sweep, float share) {
    return sweep->from_s + (sweep->to_s - sweep->from_s) * (double)share;
}

// It ends on `to` to the last bit.
AS_INLINE AsVec3 as_place_in_sweep(const AsSweep *sweep, float share) {
    return as_add_scaled(as_scale(sweep->from, 1.0f - share), sweep->to, share);
}

// Negative if the path stays out of the ball that holds the body all the while. Its pivot starts at
// `place`.
AS_INLINE float as_into_reach(const AsBody *body, AsVec3 place, AsVec3 from, AsVec3 to,
                              float seconds) {
    const AsVec3 path = as_sub(to, from);
    const float share = as_clamp(
        as_dot(as_sub(place, from), path) * as_finite_reciprocal(as_dot(path, path)), 0.0f, 1.0f);
    return body->fastest * seconds - as_least_height(body, place, as_add_scaled(from, path, share));
}

// How long a chord may last that begins now.
AS_INLINE float as_chord_time(const AsLeg *leg, float along_s) {
    return as_min(AS_CHORD_RADIANS * leg->radian_s, leg->length_s - along_s);
}

AS_INLINE AsTouch as_touch_on_chord(const AsPartsView *own, AsVec3 from, AsVec3 to) {
    const AsTouch none = {1.0f, AS_NOWHERE};
    if (own->box_count == 0 || as_into_bounds(&own->map, from, to) < 0.0f) {
        return none;
    }
    const AsMapSample middle = as_map_sample(own, as_scale(as_add(from, to), 0.5f));
    return as_may_touch(own, middle, from, to, middle.away) ? as_first_touch(own, from, to) : none;
}

// The earlier of `first` and the contact with this body, which moves.
AS_INLINE AsContact as_contact_with(const AsPartsView *view, uint32_t body, const AsSweep *sweep,
                                    AsContact first) {
    const AsBody *moving = &view->bodies[body - 1];
    const AsPartsView own = as_body_view(view, body);
    const float seconds = (float)(sweep->to_s - sweep->from_s);
    AsContact chord = {0.0f, body, {1.0f, AS_NOWHERE}, {0, 0, 0}, {0, 0, 0}, 0.0f};
    for (float end = 0.0f; chord.share < as_min(first.share, 1.0f);) {
        const AsPhase phase = as_phase_at(view, moving, as_time_in_sweep(sweep, end));
        const AsLeg *leg = &view->legs[phase.leg];
        if (end == 0.0f && as_into_reach(moving, as_place_on_leg(leg, phase.along_s), sweep->from,
                                         sweep->to, seconds) < 0.0f) {
            break;
        }
        const AsStance stance = as_stance_on(moving, leg, phase.along_s, phase.spin);
        chord.from = chord.to;
        chord.to = as_into_body(&stance, as_place_in_sweep(sweep, end));
        chord.span = end - chord.share;
        if (end > 0.0f) {
            chord.touch = as_touch_on_chord(&own, chord.from, chord.to);
        }
        if (chord.touch.triangle != AS_NOWHERE) {
            chord.share += chord.touch.share * chord.span;
            return chord.share < first.share ? chord : first;
        }
        chord.share = end;
        const float span = as_chord_time(leg, phase.along_s) * as_finite_reciprocal(seconds);
        end = as_min(end + as_max(span, 1.0f / AS_MOST_CHORDS), 1.0f);
    }
    return first;
}

// With any body but `ignored`, which may be AS_NOWHERE. Without one, its triangle is AS_NOWHERE.
AS_INLINE AsContact as_first_contact(const AsPartsView *view, const AsSweep *sweep,
                                     uint32_t ignored) {
    AsContact first = {INFINITY, 0, {1.0f, AS_NOWHERE}, sweep->from, sweep->to, 1.0f};
    if (ignored != 0) {
        first.touch = as_touch_on_chord(view, sweep->from, sweep->to);
        first.share = first.touch.triangle != AS_NOWHERE ? first.touch.share : INFINITY;
    }
    for (uint32_t body = 1; body <= view->moving_bodies; body++) {
        if (body != ignored) {
            first = as_contact_with(view, body, sweep, first);
        }
    }
    return first;
}
