#include "sim/geometry/motion/body_lanes.h"

typedef struct LegLanes {
    AsVec3Lanes place, velocity, turn_v, axis;
    AsFloatLanes turn_w, turns_per_s, along_s, spin;
} LegLanes;

typedef struct StanceLanes {
    AsVec3Lanes turn_v, place, velocity, spin;
    AsFloatLanes turn_w;
    AsFloatLanes pace, chord_s; // from then on
} StanceLanes;

AS_INLINE AsStance get_stance(const AsBody *body, const StanceLanes *stances, int lane) {
    return (AsStance){true,
                      {as_get_vec3(&stances->turn_v, lane), stances->turn_w[lane]},
                      as_vec3(body->pivot.x, body->pivot.y, body->pivot.z),
                      as_get_vec3(&stances->place, lane),
                      as_get_vec3(&stances->velocity, lane),
                      as_get_vec3(&stances->spin, lane)};
}

AS_INLINE void stance_lane(const AsBody *body, const LegLanes *legs, StanceLanes *stances,
                           int lane) {
    const AsLeg leg = {.place = as_get_vec3(&legs->place, lane),
                       .velocity = as_get_vec3(&legs->velocity, lane),
                       .turn = {as_get_vec3(&legs->turn_v, lane), legs->turn_w[lane]},
                       .axis = as_get_vec3(&legs->axis, lane),
                       .turns_per_s = legs->turns_per_s[lane]};
    const AsStance stance = as_stance_on(body, &leg, legs->along_s[lane], legs->spin[lane]);
    as_set_vec3(&stances->turn_v, lane, stance.turn.v);
    stances->turn_w[lane] = stance.turn.w;
    as_set_vec3(&stances->place, lane, stance.place);
    as_set_vec3(&stances->velocity, lane, stance.velocity);
    as_set_vec3(&stances->spin, lane, stance.spin);
}

static void find_stances(const AsPartsView *restrict parts, const AsBody *restrict body,
                         const double *restrict times_s, StanceLanes *restrict stances,
                         int padded) {
    LegLanes legs;
    for (int lane = 0; lane < padded; lane++) {
        const AsPhase phase = as_phase_at(parts, body, times_s[lane]);
        const AsLeg *leg = &parts->legs[phase.leg];
        as_set_vec3(&legs.place, lane, leg->place);
        as_set_vec3(&legs.velocity, lane, leg->velocity);
        as_set_vec3(&legs.turn_v, lane, leg->turn.v);
        as_set_vec3(&legs.axis, lane, leg->axis);
        legs.turn_w[lane] = leg->turn.w;
        legs.turns_per_s[lane] = leg->turns_per_s;
        legs.along_s[lane] = phase.along_s;
        legs.spin[lane] = phase.spin;
        stances->pace[lane] = as_pace_on(leg, phase.along_s);
        stances->chord_s[lane] = as_chord_time(leg, phase.along_s);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        stance_lane(body, &legs, stances, lane);
    }
}

AS_INLINE void inward_lane(const AsBody *body, const StanceLanes *stances,
                           const AsVec3Lanes *points, AsVec3Lanes *carried, int lane) {
    const AsStance stance = get_stance(body, stances, lane);
    as_set_vec3(carried, lane, as_into_body(&stance, as_get_vec3(points, lane)));
}

static void carry_in(const AsBody *restrict body, const StanceLanes *restrict stances,
                     const AsVec3Lanes *restrict points, AsVec3Lanes *restrict carried,
                     int padded) {
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        inward_lane(body, stances, points, carried, lane);
    }
}

// One body's answers, in its own frame.
typedef struct Rival {
    StanceLanes stances;
    AsGapLanes gaps;
    AsVec3Lanes middles; // of the nearest parts
} Rival;

AS_INLINE void nearer_lane(const AsBody *body, const Rival *rival, const AsVec3Lanes *points,
                           AsNearbyLanes *nearby, int lane) {
    const AsStance stance = get_stance(body, &rival->stances, lane);
    const AsVec3 point = as_get_vec3(points, lane);
    const AsNearby old = as_get_nearby(nearby, lane);
    const AsNearby own = as_nearby_in_stance(&stance, point, as_get_gap(&rival->gaps, lane),
                                             as_get_vec3(&rival->middles, lane));
    const float least_height = as_least_height(body, stance.place, point);
    const bool nearer = as_max(least_height, own.gap.height) < old.gap.height;
    as_set_vec3(&nearby->gaps.normal, lane, as_choose(nearer, own.gap.normal, old.gap.normal));
    nearby->gaps.height[lane] = nearer ? own.gap.height : old.gap.height;
    nearby->gaps.feature[lane] = nearer ? own.gap.feature : old.gap.feature;
    as_set_vec3(&nearby->velocity, lane, as_choose(nearer, own.velocity, old.velocity));
    as_set_vec3(&nearby->shift, lane, as_choose(nearer, own.shift, old.shift));
    nearby->calm_s[lane] = as_min(old.calm_s, as_calm_time(least_height, nearby->gaps.height[lane],
                                                           rival->stances.pace[lane]));
}

void AS_FOR_SIMD(as_find_nearby)(const AsPartsView *restrict parts, float wall_depth,
                                 const AsVec3Lanes *restrict points, const double *restrict times_s,
                                 AsNearbyLanes *restrict nearby, int padded) {
    AS_FOR_SIMD(as_find_gaps)(parts, wall_depth, points, &nearby->gaps, padded);
    for (int lane = 0; lane < padded; lane++) {
        as_set_vec3(&nearby->velocity, lane, as_vec3(0, 0, 0));
        as_set_vec3(&nearby->shift, lane, as_vec3(0, 0, 0));
        nearby->calm_s[lane] = INFINITY;
    }
    for (uint32_t number = 1; number <= parts->moving_bodies; number++) {
        const AsBody body = parts->bodies[number - 1];
        const AsPartsView own = as_body_view(parts, number);
        Rival rival;
        AsVec3Lanes carried;
        find_stances(parts, &body, times_s, &rival.stances, padded);
        carry_in(&body, &rival.stances, points, &carried, padded);
        AS_FOR_SIMD(as_find_gaps)(&own, INFINITY, &carried, &rival.gaps, padded);
        for (int lane = 0; lane < padded; lane++) {
            const uint32_t part = as_part_at(as_get_gap(&rival.gaps, lane));
            as_set_vec3(&rival.middles, lane,
                        as_middle_of_part(&parts->parts[part == AS_NOWHERE ? 0 : part]));
        }
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            nearer_lane(&body, &rival, points, nearby, lane);
        }
    }
}

// as_may_touch, in two looks at the map.
typedef struct Looks {
    AsVec3Lanes places;
    AsSampleLanes samples;
} Looks;

AS_INLINE void middle_lane(const AsVec3Lanes *from, const AsVec3Lanes *to, Looks *looks, int lane) {
    as_set_vec3(&looks->places, lane,
                as_scale(as_add(as_get_vec3(from, lane), as_get_vec3(to, lane)), 0.5f));
}

AS_INLINE void look_lane(const AsMap *map, const AsVec3Lanes *from, const AsVec3Lanes *to,
                         Looks *looks, float *suspicion, int lane) {
    const AsVec3 start = as_get_vec3(from, lane), end = as_get_vec3(to, lane);
    const AsMapSample sample = as_get_sample(&looks->samples, lane);
    suspicion[lane] = as_min(suspicion[lane], as_min(as_into_bounds(map, start, end),
                                                     as_past_empty_ball(map, sample, start, end)));
    as_set_vec3(&looks->places, lane, as_outer_place(sample, start, end, sample.away));
}

static void suspect_chords(const AsPartsView *restrict own, const AsVec3Lanes *restrict from,
                           const AsVec3Lanes *restrict to, float *restrict suspicion, int padded) {
    const AsMap map = own->map;
    Looks looks;
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        middle_lane(from, to, &looks, lane);
        suspicion[lane] = 0.0f;
    }
    for (int look = 0; look < 2; look++) {
        AS_FOR_SIMD(as_sample_map)(own, &looks.places, &looks.samples, padded);
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            look_lane(&map, from, to, &looks, suspicion, lane);
        }
    }
}

// A path of several chords is left to the search.
AS_INLINE float suspicion_in_lane(const AsBody *body, const StanceLanes *starts,
                                  const AsSweepLanes *sweeps, float seconds, float of_chord,
                                  int lane) {
    const float in_reach =
        as_into_reach(body, as_get_vec3(&starts->place, lane), as_get_vec3(sweeps->from, lane),
                      as_get_vec3(sweeps->to, lane), seconds);
    return as_min(in_reach, as_max(of_chord, 1.01f * seconds - starts->chord_s[lane]));
}

void AS_FOR_SIMD(as_suspect_contacts)(const AsPartsView *restrict parts, AsSweepLanes sweeps,
                                      float *restrict suspicion, int padded) {
    AsFloatLanes seconds;
    for (int lane = 0; lane < padded; lane++) {
        seconds[lane] = (float)(sweeps.to_s[lane] - sweeps.from_s[lane]);
        suspicion[lane] = -1.0f;
    }
    if (parts->box_count > 0) {
        suspect_chords(parts, sweeps.from, sweeps.to, suspicion, padded);
    }
    for (uint32_t number = 1; number <= parts->moving_bodies; number++) {
        const AsBody body = parts->bodies[number - 1];
        const AsPartsView own = as_body_view(parts, number);
        StanceLanes stances;
        AsVec3Lanes from, to;
        AsFloatLanes of_chords;
        find_stances(parts, &body, sweeps.to_s, &stances, padded);
        carry_in(&body, &stances, sweeps.to, &to, padded);
        find_stances(parts, &body, sweeps.from_s, &stances, padded);
        carry_in(&body, &stances, sweeps.from, &from, padded);
        suspect_chords(&own, &from, &to, of_chords, padded);
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            suspicion[lane] =
                as_max(suspicion[lane], suspicion_in_lane(&body, &stances, &sweeps, seconds[lane],
                                                          of_chords[lane], lane));
        }
    }
}
