// Parts that move.
//
// Parts with one motion form a body, which has a tree of boxes and a distance map of its own. Those
// and its triangles and film stay in its pose at rest, and nothing is rebuilt or sent as it moves.
// Instead a point is carried into the body's frame, and the answer is carried out. Body 0 is all
// the still parts. A stance is a body's pose at one instant: it has spun about its pivot, and then
// been turned and carried by its path.
#pragma once

#include "sim/geometry/view.h"

// When the parts are looked at. Where `moves` is the constant false, no code for motion is left.
typedef struct AsMoment {
    bool moves;
    double time_s; // on the scene's clock, which a float would not hold finely enough
} AsMoment;

AS_INLINE AsMoment as_moment(bool moves, double time_s) {
    const AsMoment moment = {moves, time_s};
    return moment;
}

AS_INLINE bool as_has_motion(const AsPartsView *view) {
    return view->moving_bodies > 0;
}

AS_INLINE uint32_t as_last_body(const AsPartsView *view, bool moves) {
    return moves ? view->moving_bodies : 0;
}

// A view in which one body's parts are the still ones.
AS_INLINE AsPartsView as_body_view(const AsPartsView *view, uint32_t body) {
    AsPartsView own = *view;
    if (body > 0) {
        const AsBody *moving = &view->bodies[body - 1];
        own.boxes += moving->first_box;
        own.box_count = moving->box_count;
        own.map_splits += moving->first_split;
        own.map_nodes += moving->first_node;
        own.map = moving->map;
    }
    return own;
}

AS_INLINE AsTurn as_turn_about(AsVec3 axis, float turns) {
    const AsTurn turn = {as_scale(axis, as_sin_turns(0.5f * turns)), as_cos_turns(0.5f * turns)};
    return turn;
}

AS_INLINE AsTurn as_turn_after(AsTurn second, AsTurn first) {
    const AsTurn both = {
        as_add_scaled(as_add_scaled(as_cross(second.v, first.v), first.v, second.w), second.v,
                      first.w),
        second.w * first.w - as_dot(second.v, first.v)};
    return both;
}

AS_INLINE AsVec3 as_turned(AsVec3 v, float w, AsVec3 direction) {
    const AsVec3 twice = as_scale(as_cross(v, direction), 2.0f);
    return as_add(direction, as_add_scaled(as_cross(v, twice), twice, w));
}

// How far a body's motion has come.
typedef struct AsPhase {
    uint32_t leg;  // among those of all bodies
    float along_s; // since that began; the first leg ends at 0
    float spin;    // in turns, without the whole ones
} AsPhase;

#define AS_DOUBLE_ROUNDER 6755399441055744.0 // as AS_ROUNDER is for floats

AS_INLINE AsPhase as_phase_on(const AsBody *body, uint32_t leg, double start_s, double time_s) {
    const double spin = body->spin_per_s * time_s;
    const AsPhase phase = {leg, (float)(time_s - start_s),
                           (float)(spin - ((spin + AS_DOUBLE_ROUNDER) - AS_DOUBLE_ROUNDER))};
    return phase;
}

AS_INLINE AsPhase as_phase_at(const AsPartsView *view, const AsBody *body, double time_s) {
    uint32_t leg = body->first_leg;
    for (uint32_t count = body->leg_count; count > 1; count -= count / 2) {
        leg += view->legs[leg + count / 2].start_s <= time_s ? count / 2 : 0;
    }
    return as_phase_on(body, leg, view->legs[leg].start_s, time_s);
}

#define AS_SOON_S 0.1f // no parcel takes a longer sub-step in a run

// How fast the body's surface may move from now until soon.
AS_INLINE float as_pace_on(const AsLeg *leg, float along_s) {
    const float ends_soon = along_s > leg->length_s - AS_SOON_S ? 1.0f : 0.0f;
    return as_max(leg->pace, ends_soon * leg->pace_ahead);
}

typedef struct AsStance {
    bool moves; // or else it is the pose at rest, and the rest is not read
    AsTurn turn;
    AsVec3 pivot, place;   // where the pivot is at rest, and now
    AsVec3 velocity, spin; // of the pivot, and about it in rad/s
} AsStance;

AS_INLINE AsStance as_stance_at_rest(void) {
    const AsStance rest = {false, {{0, 0, 0}, 1}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    return rest;
}

AS_INLINE AsVec3 as_place_on_leg(const AsLeg *leg, float along_s) {
    return as_add_scaled(leg->place, leg->velocity, along_s);
}

AS_INLINE AsStance as_stance_on(const AsBody *body, const AsLeg *leg, float along_s, float spin) {
    const AsTurn carried =
        as_turn_after(as_turn_about(leg->axis, leg->turns_per_s * along_s), leg->turn);
    const AsTurn turn = as_turn_after(carried, as_turn_about(body->spin_axis, spin));
    const float to_unit = as_rsqrt(as_dot(turn.v, turn.v) + turn.w * turn.w);
    const AsVec3 spindle = as_turned(carried.v, carried.w, body->spin_axis);
    const AsStance stance = {true,
                             {as_scale(turn.v, to_unit), turn.w * to_unit},
                             as_vec3(body->pivot.x, body->pivot.y, body->pivot.z),
                             as_place_on_leg(leg, along_s),
                             as_vec3(leg->velocity.x, leg->velocity.y, leg->velocity.z),
                             as_add_scaled(as_scale(spindle, (float)(2 * AS_PI * body->spin_per_s)),
                                           leg->axis, (float)(2 * AS_PI) * leg->turns_per_s)};
    return stance;
}

AS_INLINE AsStance as_stance_at(const AsPartsView *view, uint32_t body, double time_s) {
    if (body == 0) {
        return as_stance_at_rest();
    }
    const AsBody *moving = &view->bodies[body - 1];
    const AsPhase phase = as_phase_at(view, moving, time_s);
    return as_stance_on(moving, &view->legs[phase.leg], phase.along_s, phase.spin);
}

AS_INLINE AsStance as_stance_of_part(const AsPartsView *view, uint32_t part, AsMoment moment) {
    return as_stance_at(view, moment.moves ? view->parts[part].body : 0, moment.time_s);
}

AS_INLINE AsVec3 as_way_into_body(const AsStance *stance, AsVec3 direction) {
    return stance->moves ? as_turned(stance->turn.v, -stance->turn.w, direction) : direction;
}

AS_INLINE AsVec3 as_way_out_of_body(const AsStance *stance, AsVec3 direction) {
    return stance->moves ? as_turned(stance->turn.v, stance->turn.w, direction) : direction;
}

AS_INLINE AsVec3 as_into_body(const AsStance *stance, AsVec3 point) {
    return stance->moves
               ? as_add(stance->pivot, as_way_into_body(stance, as_sub(point, stance->place)))
               : point;
}

AS_INLINE AsVec3 as_out_of_body(const AsStance *stance, AsVec3 point) {
    return stance->moves
               ? as_add(stance->place, as_way_out_of_body(stance, as_sub(point, stance->pivot)))
               : point;
}

// Of the body's point that is now at `place`.
AS_INLINE AsVec3 as_velocity_in_body(const AsStance *stance, AsVec3 place) {
    return as_add(stance->velocity, as_cross(stance->spin, as_sub(place, stance->place)));
}

// One of the body's triangles, where it now is.
AS_INLINE AsTriangle as_triangle_in_stance(const AsStance *stance, const AsTriangle *at_rest) {
    AsTriangle triangle = *at_rest;
    triangle.origin = as_out_of_body(stance, triangle.origin);
    triangle.x_axis = as_way_out_of_body(stance, triangle.x_axis);
    triangle.y_axis = as_way_out_of_body(stance, triangle.y_axis);
    return triangle;
}
