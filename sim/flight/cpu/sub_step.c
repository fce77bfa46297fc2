// as_sub_step and its forms among parts and bodies, one stage at a time: whole, each is so long a
// chain of dependent instructions that the processor cannot overlap one vector with the next.
#include "sim/flight/cpu/sub_step.h"

#include "sim/air/correction_lanes.h"
#include "sim/flight/among_bodies.h"
#include "sim/geometry/motion/body_lanes.h"

// What one stage of a sub-step hands to the next.
typedef struct Stages {
    AsFloatLanes h;
    AsVec3Lanes air_velocity;
    AsFloatLanes speed_scale, wall_factor, inverse_distance;
    AsFloatLanes drag_rate, reynolds;
} Stages;

typedef struct Starts {
    AsVec3Lanes position;
    AsFloatLanes time_left;
} Starts;

AS_INLINE void note_starts(const AsParcelLanes *lanes, Starts *starts) {
    starts->position = lanes->position;
    memcpy(starts->time_left, lanes->time_left, sizeof starts->time_left);
}

// Lanes whose paths may touch a part.
typedef struct Suspects {
    AsFloatLanes suspicion;   // negative for the others
    AsVec3Lanes outer_places; // by lane, and then by place in the list
    int lanes[AS_CPU_TILE_SIZE];
} Suspects;

AS_INLINE void length_lane(const AsTileConstants *c, const AsParcelLanes *lanes, Stages *stages,
                           int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    stages->h[lane] =
        as_max(as_sub_step_length(&c->paint.nozzle, &parcel, c->batch.longest_step), 0.0f);
}

AS_INLINE void set_air(Stages *stages, int lane, AsAir air) {
    as_set_vec3(&stages->air_velocity, lane, air.velocity);
    stages->speed_scale[lane] = air.speed_scale;
    stages->wall_factor[lane] = air.wall_factor;
    stages->inverse_distance[lane] = air.inverse_distance;
}

AS_INLINE void air_lane(const AsTileConstants *c, const AsParcelLanes *lanes, Stages *stages,
                        int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    set_air(stages, lane,
            as_air_ahead(&c->flight.atmosphere, &c->paint.nozzle, &parcel, stages->h[lane]));
}

AS_INLINE AsAir get_air(const Stages *stages, int lane) {
    return (AsAir){as_get_vec3(&stages->air_velocity, lane), stages->speed_scale[lane],
                   stages->wall_factor[lane], stages->inverse_distance[lane]};
}

// An idle lane keeps the one that it had.
AS_INLINE void keep_gust(AsParcelLanes *lanes, int lane, const AsParcel *after) {
    as_set_vec3(&lanes->gust, lane,
                as_choose(after->time_left > 0.0f, after->gust, as_get_vec3(&lanes->gust, lane)));
    lanes->noise[lane] = after->noise;
}

// `gaps` is NULL over the wall.
AS_INLINE void gust_lane(const AsTileConstants *c, AsParcelLanes *lanes, Stages *stages,
                         const AsGapLanes *gaps, int lane) {
    const AsAir air = get_air(stages, lane);
    const AsAtmosphere *atmosphere = &c->flight.atmosphere;
    const float h = stages->h[lane];
    AsParcel after = as_get_parcel(lanes, lane);
    as_set_vec3(&stages->air_velocity, lane,
                gaps ? as_gusty_air_near(atmosphere, &c->paint.nozzle, &after, air,
                                         as_get_gap(gaps, lane), h)
                     : as_gusty_air(atmosphere, &c->paint.nozzle, &after, air, h));
    keep_gust(lanes, lane, &after);
}

AS_INLINE void stokes_lane(const AsTileConstants *c, const AsParcelLanes *lanes, Stages *stages,
                           int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const AsDrag drag = as_stokes_drag(&c->flight.atmosphere, &c->paint.nozzle, &parcel,
                                       as_get_vec3(&stages->air_velocity, lane), stages->h[lane]);
    stages->drag_rate[lane] = drag.rate;
    stages->reynolds[lane] = drag.reynolds;
}

// Tells whether the lane flies on.
AS_INLINE bool advance_lane(const AsTileConstants *c, AsParcelLanes *lanes, const Stages *stages,
                            int lane) {
    const AsParcel before = as_get_parcel(lanes, lane);
    const AsDrag drag = {stages->drag_rate[lane], stages->reynolds[lane]};
    AsParcel after = before;
    as_advance(&c->flight.atmosphere, &c->paint.nozzle, &after,
               as_get_vec3(&stages->air_velocity, lane), drag, stages->h[lane],
               as_gap_to_wall(c->flight.wall_depth, before.position).height);

    // An idle lane takes a step of no length, which leaves the rest as it is.
    const float time_left = before.time_left > 0.0f ? after.time_left : before.time_left;
    as_set_vec3(&lanes->position, lane, after.position);
    as_set_vec3(&lanes->velocity, lane, after.velocity);
    lanes->diameter2[lane] = after.diameter2;
    lanes->time_left[lane] = time_left;
    as_set_vec3(&lanes->origin, lane, after.origin);
    return time_left > 0.0f;
}

AS_INLINE void middle_lane(const AsTileConstants *c, const AsParcelLanes *lanes,
                           const AsGapLanes *gaps, Stages *stages, AsVec3Lanes *middles, int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const AsGap gap = as_get_gap(gaps, lane);
    const float h = as_max(
        as_sub_step_length_near(&c->paint.nozzle, &parcel, gap, c->batch.longest_step), 0.0f);
    stages->h[lane] = h;
    as_set_vec3(middles, lane,
                as_middle_near(&c->flight.atmosphere, &c->paint.nozzle, &parcel, gap, h));
}

AS_INLINE void air_near_lane(const AsTileConstants *c, const AsParcelLanes *lanes,
                             const AsGapLanes *gaps, const AsCorrectionLanes *solved,
                             Stages *stages, const AsVec3Lanes *middles, int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    set_air(stages, lane,
            as_air_near(&c->flight.atmosphere, &c->paint.nozzle, &parcel,
                        as_get_vec3(middles, lane), as_get_gap(gaps, lane),
                        as_get_correction(solved, lane), stages->h[lane]));
}

AS_INLINE void find_jet_near(const AsTileConstants *c, const AsParcelLanes *lanes,
                             const AsGapLanes *gaps, const AsVec3Lanes *middles, Stages *stages,
                             int padded) {
    AsCorrectionLanes solved;
    AS_FOR_SIMD(as_find_corrections)
    (c->batch.is_in_box ? &c->paint.box : NULL, c->flight.air_nodes, middles, gaps, &solved,
     padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        air_near_lane(c, lanes, gaps, &solved, stages, middles, lane);
    }
}

static void add_wind(const AsFlight *flight, const AsGapLanes *gaps, const AsVec3Lanes *middles,
                     Stages *stages, int padded) {
    for (int lane = 0; lane < padded; lane++) {
        const AsVec3 wind = as_wind_at(&flight->atmosphere, &flight->parts,
                                       as_get_vec3(middles, lane), as_get_gap(gaps, lane));
        as_set_vec3(&stages->air_velocity, lane,
                    as_add(as_get_vec3(&stages->air_velocity, lane), wind));
    }
}

AS_INLINE void find_air_over_wall(const AsTileConstants *c, AsParcelLanes *lanes, Stages *stages,
                                  int padded) {
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        length_lane(c, lanes, stages, lane);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        air_lane(c, lanes, stages, lane);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        gust_lane(c, lanes, stages, NULL, lane);
    }
}

AS_INLINE void find_air_among_parts(const AsTileConstants *c, AsParcelLanes *lanes, Stages *stages,
                                    AsGapLanes *gaps, int padded) {
    AsVec3Lanes middles;
    AS_FOR_SIMD(as_find_gaps)
    (&c->flight.parts, c->flight.wall_depth, &lanes->position, gaps, padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        middle_lane(c, lanes, gaps, stages, &middles, lane);
    }
    AS_FOR_SIMD(as_find_gaps)(&c->flight.parts, c->flight.wall_depth, &middles, gaps, padded);
    find_jet_near(c, lanes, gaps, &middles, stages, padded);
    if (as_is_windy(&c->flight.atmosphere)) {
        add_wind(&c->flight, gaps, &middles, stages, padded);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        gust_lane(c, lanes, stages, gaps, lane);
    }
}

AS_INLINE void suspect_lane(const AsMap *map, const AsParcelLanes *lanes, const AsGapLanes *gaps,
                            const Starts *starts, Suspects *suspects, int lane) {
    const AsVec3 from = as_get_vec3(&starts->position, lane);
    const AsVec3 to = as_get_vec3(&lanes->position, lane);
    const AsMapSample middle = as_get_sample(&gaps->samples, lane);
    const float suspicion =
        as_min(as_into_bounds(map, from, to), as_past_empty_ball(map, middle, from, to));
    suspects->suspicion[lane] = starts->time_left[lane] > 0.0f ? suspicion : -1.0f;
    as_set_vec3(&suspects->outer_places, lane,
                as_outer_place(middle, from, to, as_get_vec3(&gaps->normal, lane)));
}

// as_may_touch. Returns how many it lists.
static int find_suspects(const AsPartsView *restrict parts, const AsParcelLanes *restrict lanes,
                         const AsGapLanes *restrict gaps, const Starts *restrict starts,
                         Suspects *restrict suspects, int count) {
    const AsMap map = parts->map;
    const int padded = as_whole_vectors(count);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        suspect_lane(&map, lanes, gaps, starts, suspects, lane);
    }
    int listed = 0;
    for (int lane = 0; lane < count; lane++) {
        suspects->lanes[listed] = lane;
        listed += suspects->suspicion[lane] >= 0.0f;
    }
    for (int i = 0; i < listed; i++) {
        as_set_vec3(&suspects->outer_places, i,
                    as_get_vec3(&suspects->outer_places, suspects->lanes[i]));
    }
    AsSampleLanes outer;
    AS_FOR_SIMD(as_sample_map)(parts, &suspects->outer_places, &outer, as_whole_vectors(listed));
    int kept = 0;
    for (int i = 0; i < listed; i++) {
        const int lane = suspects->lanes[i];
        const AsVec3 from = as_get_vec3(&starts->position, lane);
        const AsVec3 to = as_get_vec3(&lanes->position, lane);
        suspects->lanes[kept] = lane;
        kept += as_past_empty_ball(&map, as_get_sample(&outer, i), from, to) >= 0.0f &&
                as_is_finite_place(to);
    }
    return kept;
}

// Returns how that changes the number of lanes that fly on.
AS_INLINE int stop_at_parts(const AsPartsView *parts, const Starts *starts, const Stages *stages,
                            const AsGapLanes *gaps, AsParcelLanes *lanes, int count,
                            AsContacts contacts) {
    Suspects suspects;
    const int listed = find_suspects(parts, lanes, gaps, starts, &suspects, count);
    int change = 0;
    for (int i = 0; i < listed; i++) {
        const int lane = suspects.lanes[i];
        const AsVec3 from = as_get_vec3(&starts->position, lane);
        const AsVec3 normal = as_get_vec3(&gaps->normal, lane);
        AsStep step = {from, starts->time_left[lane],
                       as_drift_of(as_get_vec3(&stages->air_velocity, lane), normal,
                                   stages->drag_rate[lane], stages->h[lane]),
                       false};
        AsParcel parcel = as_get_parcel(lanes, lane);
        uint32_t *cell = &contacts.cells[contacts.homes[lane]];
        for (bool again = true; again;) {
            again = as_meet_part(parts, as_first_touch(parts, from, parcel.position), &step,
                                 &parcel, cell);
        }
        change += (parcel.time_left > 0.0f) - (lanes->time_left[lane] > 0.0f);
        as_set_outcome(lanes, lane, &parcel);
    }
    return change;
}

// Returns how many lanes fly on.
AS_INLINE int advance(const AsTileConstants *c, AsParcelLanes *lanes, Stages *stages, int padded) {
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        stokes_lane(c, lanes, stages, lane);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        stages->drag_rate[lane] *= as_drag_factor(stages->reynolds[lane]);
    }
    int flying = 0;
#pragma omp simd reduction(+ : flying)
    for (int lane = 0; lane < padded; lane++) {
        flying += advance_lane(c, lanes, stages, lane);
    }
    return flying;
}

typedef struct Clocks {
    AsTimeLanes ends_s, starts_s; // of the flights, and of this step
} Clocks;

// What a sub-step knows besides, where parts move.
typedef struct Motion {
    AsNearbyLanes nearby;
    AsVec3Lanes middles, obstacle_middles;
    AsFloatLanes obstacle_reaches;
} Motion;

AS_INLINE void middle_by_lane(const AsTileConstants *c, const AsParcelLanes *lanes, Stages *stages,
                              Motion *motion, int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const AsNearby nearby = as_get_nearby(&motion->nearby, lane);
    const float h = as_max(
        as_sub_step_length_by(&c->paint.nozzle, &parcel, &nearby, c->batch.longest_step), 0.0f);
    stages->h[lane] = h;
    as_set_vec3(&motion->middles, lane,
                as_middle_by(&c->flight.atmosphere, &c->paint.nozzle, &parcel, &nearby, h));
}

AS_INLINE void wind_by_lane(const AsTileConstants *c, const Motion *motion, Stages *stages,
                            int lane) {
    const AsNearby nearby = as_get_nearby(&motion->nearby, lane);
    const AsObstacle obstacle = {as_get_vec3(&motion->obstacle_middles, lane),
                                 motion->obstacle_reaches[lane]};
    const AsVec3 wind =
        as_wind_by(&c->flight.atmosphere, obstacle, as_get_vec3(&motion->middles, lane), &nearby);
    as_set_vec3(&stages->air_velocity, lane,
                as_add(as_get_vec3(&stages->air_velocity, lane), wind));
}

AS_INLINE void gust_by_lane(const AsTileConstants *c, AsParcelLanes *lanes, const Motion *motion,
                            Stages *stages, int lane) {
    const AsNearby nearby = as_get_nearby(&motion->nearby, lane);
    AsParcel after = as_get_parcel(lanes, lane);
    as_set_vec3(&stages->air_velocity, lane,
                as_gusty_air_by(&c->flight.atmosphere, &c->paint.nozzle, &after,
                                get_air(stages, lane), &nearby, stages->h[lane]));
    keep_gust(lanes, lane, &after);
}

AS_INLINE void find_air_among_bodies(const AsTileConstants *c, const Clocks *clocks,
                                     AsParcelLanes *lanes, Stages *stages, Motion *motion,
                                     int padded) {
    const AsFlight *flight = &c->flight;
    const AsGapLanes *gaps = &motion->nearby.gaps;
    AS_FOR_SIMD(as_find_nearby)
    (&flight->parts, flight->wall_depth, &lanes->position, clocks->starts_s, &motion->nearby,
     padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        middle_by_lane(c, lanes, stages, motion, lane);
    }
    AsTimeLanes middles_s;
    for (int lane = 0; lane < padded; lane++) {
        middles_s[lane] =
            as_clock_of(clocks->ends_s[lane], lanes->time_left[lane] - 0.5f * stages->h[lane]);
    }
    AS_FOR_SIMD(as_find_nearby)
    (&flight->parts, flight->wall_depth, &motion->middles, middles_s, &motion->nearby, padded);
    find_jet_near(c, lanes, gaps, &motion->middles, stages, padded);
    for (int lane = 0; lane < padded; lane++) {
        const AsObstacle obstacle =
            as_obstacle_at(&flight->atmosphere, &flight->parts, as_get_gap(gaps, lane));
        as_set_vec3(&motion->obstacle_middles, lane, obstacle.middle);
        motion->obstacle_reaches[lane] = obstacle.reach;
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        wind_by_lane(c, motion, stages, lane);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        gust_by_lane(c, lanes, motion, stages, lane);
    }
}

// Returns how that changes the number of lanes that fly on.
AS_INLINE int stop_at_bodies(const AsPartsView *parts, const Clocks *clocks, const Starts *starts,
                             const Stages *stages, const Motion *motion, AsParcelLanes *lanes,
                             int count, AsContacts contacts) {
    const int padded = as_whole_vectors(count);
    AsTimeLanes now_s;
    for (int lane = 0; lane < padded; lane++) {
        now_s[lane] = as_clock_of(clocks->ends_s[lane], lanes->time_left[lane]);
    }
    AsFloatLanes suspicion;
    const AsSweepLanes sweeps = {&starts->position, &lanes->position, clocks->starts_s, now_s};
    AS_FOR_SIMD(as_suspect_contacts)(parts, sweeps, suspicion, padded);
    int change = 0;
    for (int lane = 0; lane < count; lane++) {
        if (suspicion[lane] >= 0.0f && starts->time_left[lane] > 0.0f) {
            const AsNearby nearby = as_get_nearby(&motion->nearby, lane);
            const AsStep step =
                as_step_by(as_get_vec3(&starts->position, lane), starts->time_left[lane],
                           as_get_vec3(&stages->air_velocity, lane), &nearby,
                           stages->drag_rate[lane], stages->h[lane]);
            AsParcel parcel = as_get_parcel(lanes, lane);
            as_meet_bodies(parts, &step, clocks->ends_s[lane], &parcel,
                           &contacts.cells[contacts.homes[lane]]);
            change += (parcel.time_left > 0.0f) - (lanes->time_left[lane] > 0.0f);
            as_set_outcome(lanes, lane, &parcel);
        }
    }
    return change;
}

// Not inlined, so that still scenes keep their small stack frame and their registers.
__attribute__((noinline)) static int step_among_bodies(const AsTileConstants *restrict c,
                                                       AsParcelLanes *restrict lanes, int count,
                                                       AsContacts contacts) {
    const int padded = as_whole_vectors(count);
    if (padded <= 0) {
        return 0;
    }
    Stages stages;
    Motion motion;
    Clocks clocks;
    Starts starts;
    note_starts(lanes, &starts);
    for (int lane = 0; lane < padded; lane++) {
        const uint32_t tag = lane < count ? contacts.tags[contacts.homes[lane]] : 0;
        clocks.ends_s[lane] = as_flight_end_s(&c->flight, &c->batch, as_tag_index(tag));
        clocks.starts_s[lane] = as_clock_of(clocks.ends_s[lane], lanes->time_left[lane]);
    }
    find_air_among_bodies(c, &clocks, lanes, &stages, &motion, padded);
    const int flying = advance(c, lanes, &stages, padded);
    return flying + stop_at_bodies(&c->flight.parts, &clocks, &starts, &stages, &motion, lanes,
                                   count, contacts);
}

int AS_FOR_SIMD(as_sub_step_lanes)(const AsTileConstants *restrict c, AsParcelLanes *restrict lanes,
                                   int count, AsContacts contacts) {
    if (as_has_motion(&c->flight.parts)) {
        return step_among_bodies(c, lanes, count, contacts);
    }
    const int padded = as_whole_vectors(count);
    const bool among_parts = as_is_among_parts(&c->flight);
    Stages stages;
    AsGapLanes gaps;
    Starts starts;
    if (among_parts) {
        note_starts(lanes, &starts);
        find_air_among_parts(c, lanes, &stages, &gaps, padded);
    } else {
        find_air_over_wall(c, lanes, &stages, padded);
    }
    const int flying = advance(c, lanes, &stages, padded);
    return flying + (c->flight.parts.count > 0 ? stop_at_parts(&c->flight.parts, &starts, &stages,
                                                               &gaps, lanes, count, contacts)
                                               : 0);
}
