#include "sim/geometry/motion/body_lanes.h"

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

AS_INLINE void stance_lane(const AsBody *body, const AsLeg *leg, double time_s,
                           StanceLanes *stances, int lane) {
    const AsPhase phase = as_phase_on(body, 0, leg->start_s, time_s);
    const AsStance stance = as_stance_on(body, leg, phase.along_s, phase.spin);
    as_set_vec3(&stances->turn_v, lane, stance.turn.v);
    stances->turn_w[lane] = stance.turn.w;
    as_set_vec3(&stances->place, lane, stance.place);
    as_set_vec3(&stances->velocity, lane, stance.velocity);
    as_set_vec3(&stances->spin, lane, stance.spin);
    stances->pace[lane] = as_pace_on(leg, phase.along_s);
    stances->chord_s[lane] = as_chord_time(leg, phase.along_s);
}

// Most lanes are on the same leg of the path as the first of their vector. The others are done
// again.
static void find_stances(const AsPartsView *restrict parts, const AsBody *restrict body,
                         const double *restrict times_s, StanceLanes *restrict stances,
                         int padded) {
    for (int first = 0; first < padded; first += AS_LANES_PER_VECTOR) {
        const uint32_t number = as_phase_at(parts, body, times_s[first]).leg;
        const AsLeg leg = parts->legs[number];
#pragma omp simd
        for (int lane = first; lane < first + AS_LANES_PER_VECTOR; lane++) {
            stance_lane(body, &leg, times_s[lane], stances, lane);
        }
        const bool is_last = number + 1 == body->first_leg + body->leg_count;
        const double from_s = number == body->first_leg ? -INFINITY : leg.start_s;
        const double until_s = is_last ? INFINITY : parts->legs[number + 1].start_s;
        for (int lane = first; body->leg_count > 1 && lane < first + AS_LANES_PER_VECTOR; lane++) {
            if (times_s[lane] < from_s || times_s[lane] >= until_s) {
                stance_lane(body, &parts->legs[as_phase_at(parts, body, times_s[lane]).leg],
                            times_s[lane], stances, lane);
            }
        }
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
    AsFloatLanes least_heights;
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
    const bool nearer = as_max(rival->least_heights[lane], own.gap.height) < old.gap.height;
    as_set_vec3(&nearby->gaps.normal, lane, as_choose(nearer, own.gap.normal, old.gap.normal));
    nearby->gaps.height[lane] = nearer ? own.gap.height : old.gap.height;
    nearby->gaps.feature[lane] = nearer ? own.gap.feature : old.gap.feature;
    as_set_vec3(&nearby->velocity, lane, as_choose(nearer, own.velocity, old.velocity));
    as_set_vec3(&nearby->shift, lane, as_choose(nearer, own.shift, old.shift));
}

static void take_nearer(const AsPartsView *restrict parts, uint32_t number,
                        const AsVec3Lanes *restrict points, Rival *restrict rival,
                        AsNearbyLanes *restrict nearby, int padded) {
    const AsBody body = parts->bodies[number - 1];
    const AsPartsView own = as_body_view(parts, number);
    AsVec3Lanes carried;
    carry_in(&body, &rival->stances, points, &carried, padded);
    AS_FOR_SIMD(as_find_gaps)(&own, INFINITY, &carried, &rival->gaps, padded);
    for (int lane = 0; lane < padded; lane++) {
        const uint32_t part = as_part_at(as_get_gap(&rival->gaps, lane));
        as_set_vec3(&rival->middles, lane,
                    as_middle_of_part(&parts->parts[part == AS_NOWHERE ? 0 : part]));
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        nearer_lane(&body, rival, points, nearby, lane);
    }
}

AS_INLINE float least_height_in_lane(const AsBody *body, const Rival *rival,
                                     const AsVec3Lanes *points, int lane) {
    return as_least_height(body, as_get_vec3(&rival->stances.place, lane),
                           as_get_vec3(points, lane));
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
        Rival rival;
        find_stances(parts, &body, times_s, &rival.stances, padded);
        int in_reach = 0;
#pragma omp simd reduction(+ : in_reach)
        for (int lane = 0; lane < padded; lane++) {
            rival.least_heights[lane] = least_height_in_lane(&body, &rival, points, lane);
            in_reach += rival.least_heights[lane] < nearby->gaps.height[lane];
        }
        if (in_reach > 0) {
            take_nearer(parts, number, points, &rival, nearby, padded);
        }
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            nearby->calm_s[lane] =
                as_min(nearby->calm_s[lane],
                       as_calm_time(&body, rival.least_heights[lane], nearby->gaps.height[lane],
                                    rival.stances.pace[lane]));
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

AS_INLINE float reach_in_lane(const AsBody *body, const StanceLanes *starts,
                              const AsSweepLanes *sweeps, float seconds, int lane) {
    return as_into_reach(body, as_get_vec3(&starts->place, lane), as_get_vec3(sweeps->from, lane),
                         as_get_vec3(sweeps->to, lane), seconds);
}

static void suspect_body(const AsPartsView *restrict parts, uint32_t number, AsSweepLanes sweeps,
                         const float *restrict seconds, float *restrict suspicion, int padded) {
    const AsBody body = parts->bodies[number - 1];
    StanceLanes starts, ends;
    AsFloatLanes into_reach, of_chords;
    find_stances(parts, &body, sweeps.from_s, &starts, padded);
    int in_reach = 0;
#pragma omp simd reduction(+ : in_reach)
    for (int lane = 0; lane < padded; lane++) {
        into_reach[lane] = reach_in_lane(&body, &starts, &sweeps, seconds[lane], lane);
        in_reach += into_reach[lane] >= 0.0f;
    }
    if (in_reach == 0) {
        return;
    }
    const AsPartsView own = as_body_view(parts, number);
    AsVec3Lanes from, to;
    find_stances(parts, &body, sweeps.to_s, &ends, padded);
    carry_in(&body, &starts, sweeps.from, &from, padded);
    carry_in(&body, &ends, sweeps.to, &to, padded);
    suspect_chords(&own, &from, &to, of_chords, padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) { // a path of several chords is left to the search
        const float of_path = as_max(of_chords[lane], 1.01f * seconds[lane] - starts.chord_s[lane]);
        suspicion[lane] = as_max(suspicion[lane], as_min(into_reach[lane], of_path));
    }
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
        suspect_body(parts, number, sweeps, seconds, suspicion, padded);
    }
}
