// as_sub_step and as_sub_step_among_parts, one stage at a time: whole, each is so long a chain of
// dependent instructions that the processor cannot overlap one vector with the next.
#include "sim/flight/cpu/sub_step.h"

#include "sim/flight/among_parts.h"

#include <stddef.h>

// What one stage of a sub-step hands to the next.
typedef struct Stages {
    AsFloatLanes h;
    AsVec3Lanes air_velocity;
    AsFloatLanes speed_scale, wall_factor, inverse_distance;
    AsFloatLanes drag_rate, reynolds;
} Stages;

// The distance map's cell for each lane, and its node.
typedef struct Samples {
    AsVec3Lanes low;
    AsFloatLanes per_metre;
    AsWordLanes number, split;
    AsMapNode nodes[AS_CPU_TILE_SIZE];
} Samples;

typedef struct Gaps {
    AsVec3Lanes normal;
    AsFloatLanes height;
    AsWordLanes feature;
    Samples samples;
} Gaps;

// What solved air makes of each lane's closed form.
typedef float Floats4 __attribute__((vector_size(16), may_alias));
typedef uint32_t Words4 __attribute__((vector_size(16), may_alias));

typedef struct Corrections {
    AsWordLanes first_node;
    AsFloatLanes weights[8], total;
    float sums[4 * AS_CPU_TILE_SIZE]
        __attribute__((aligned(64))); // what is added, and the jet's share
    AsFloatLanes stir;
} Corrections;

typedef struct Starts {
    AsVec3Lanes position;
    AsFloatLanes time_left;
} Starts;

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

AS_INLINE AsGap get_gap(const Gaps *gaps, int lane) {
    return (AsGap){as_get_vec3(&gaps->normal, lane), gaps->height[lane], gaps->feature[lane]};
}

// `gaps` is NULL over the wall.
AS_INLINE void gust_lane(const AsTileConstants *c, AsParcelLanes *lanes, Stages *stages,
                         const Gaps *gaps, int lane) {
    const AsParcel before = as_get_parcel(lanes, lane);
    const AsAir air = {as_get_vec3(&stages->air_velocity, lane), stages->speed_scale[lane],
                       stages->wall_factor[lane], stages->inverse_distance[lane]};
    const AsAtmosphere *atmosphere = &c->flight.atmosphere;
    const float h = stages->h[lane];
    AsParcel after = before;
    as_set_vec3(
        &stages->air_velocity, lane,
        gaps ? as_gusty_air_near(atmosphere, &c->paint.nozzle, &after, air, get_gap(gaps, lane), h)
             : as_gusty_air(atmosphere, &c->paint.nozzle, &after, air, h));
    as_set_vec3(&lanes->gust, lane, as_choose(before.time_left > 0.0f, after.gust, before.gust));
    lanes->noise[lane] = after.noise;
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

AS_INLINE void set_gap(Gaps *gaps, int lane, AsGap gap) {
    as_set_vec3(&gaps->normal, lane, gap.normal);
    gaps->height[lane] = gap.height;
    gaps->feature[lane] = gap.feature;
}

AS_INLINE AsMapCell get_cell(const Samples *samples, int lane) {
    return (AsMapCell){as_get_vec3(&samples->low, lane), samples->per_metre[lane],
                       (int32_t)samples->number[lane]};
}

AS_INLINE void set_cell(Samples *samples, int lane, AsMapCell cell) {
    as_set_vec3(&samples->low, lane, cell.low);
    samples->per_metre[lane] = cell.per_metre;
    samples->number[lane] = (uint32_t)cell.number;
}

AS_INLINE AsMapSample get_sample(const Samples *samples, int lane) {
    const AsMapNode *node = &samples->nodes[lane];
    return as_sample_of(get_cell(samples, lane),
                        (AsMapNode){{node->away.x, node->away.y, node->away.z}, node->distance});
}

AS_INLINE void top_lane(const AsMap *map, const AsVec3Lanes *points, Samples *samples, int lane) {
    set_cell(samples, lane, as_top_cell(map, as_get_vec3(points, lane)));
}

AS_INLINE void inner_lane(const AsVec3Lanes *points, Samples *samples, int lane) {
    set_cell(
        samples, lane,
        as_inner_cell(get_cell(samples, lane), samples->split[lane], as_get_vec3(points, lane)));
}

// as_map_sample. Reads have loops of their own: a whole node is one load, where gathers take four.
static void sample_map(const AsPartsView *restrict parts, AsVec3Lanes *restrict points,
                       Samples *restrict samples, int padded) {
    const AsMap map = parts->map;
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        top_lane(&map, points, samples, lane);
    }
    for (int level = 0; level < map.depth; level++) {
        for (int lane = 0; lane < padded; lane++) {
            samples->split[lane] = parts->map_splits[samples->number[lane]];
        }
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            inner_lane(points, samples, lane);
        }
    }
    for (int lane = 0; lane < padded; lane++) {
        samples->nodes[lane] = parts->map_nodes[samples->number[lane]];
    }
}

AS_INLINE void part_gap_lane(const AsMap *map, const AsVec3Lanes *points, Gaps *gaps, int lane) {
    set_gap(gaps, lane,
            as_gap_with_plane(map, get_sample(&gaps->samples, lane), as_get_vec3(points, lane),
                              get_gap(gaps, lane)));
}

// Takes in the farther part of each shared cell, and leaves the nearer one's node as the sample.
AS_INLINE void settle_shared(const AsPartsView *parts, const AsVec3Lanes *points, Gaps *gaps,
                             int padded) {
    AsMapNode *nodes = gaps->samples.nodes;
    int shared[AS_CPU_TILE_SIZE] = {0};
    int listed = 0;
    for (int lane = 0; lane < padded; lane++) {
        shared[listed] = lane;
        listed += as_is_shared(nodes[lane]);
    }
    for (int i = 0; i < listed; i++) {
        const int lane = shared[i];
        const AsMapNode *both = as_shared_nodes(parts, nodes[lane]);
        nodes[lane] = both[0];
        part_gap_lane(&parts->map, points, gaps, lane);
        nodes[lane] = both[1];
    }
}

static void find_gaps(const AsFlight *restrict flight, AsVec3Lanes *restrict points,
                      Gaps *restrict gaps, int padded) {
    for (int lane = 0; lane < padded; lane++) {
        set_gap(gaps, lane, as_gap_to_wall(flight->wall_depth, as_get_vec3(points, lane)));
    }
    if (flight->parts.count > 0) {
        sample_map(&flight->parts, points, &gaps->samples, padded);
        if (flight->parts.count > 1) {
            settle_shared(&flight->parts, points, gaps, padded);
        }
        const AsMap map = flight->parts.map;
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            part_gap_lane(&map, points, gaps, lane);
        }
    }
}

AS_INLINE void middle_lane(const AsTileConstants *c, const AsParcelLanes *lanes, const Gaps *gaps,
                           Stages *stages, AsVec3Lanes *middles, int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const AsGap gap = get_gap(gaps, lane);
    const float h = as_max(
        as_sub_step_length_near(&c->paint.nozzle, &parcel, gap, c->batch.longest_step), 0.0f);
    stages->h[lane] = h;
    as_set_vec3(middles, lane,
                as_middle_near(&c->flight.atmosphere, &c->paint.nozzle, &parcel, gap, h));
}

AS_INLINE void weigh_lane(const AsAirBox *box, const AsVec3Lanes *middles, const Gaps *gaps,
                          Corrections *solved, int lane) {
    const AsBoxCube cube = as_cube_at(box, as_get_vec3(middles, lane), get_gap(gaps, lane));
    float total = 0.0f;
    AS_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        solved->weights[corner][lane] = as_corner_weight(cube, corner);
        total += solved->weights[corner][lane];
    }
    solved->first_node[lane] = cube.first;
    solved->total[lane] = total;
}

// The sums of as_correction_at, with a node's four words as one vector.
AS_INLINE void sum_nodes(const AsAirNode *nodes, Corrections *solved, int lane) {
    const Words4 *first = (const Words4 *)nodes + solved->first_node[lane];
    Floats4 sum = {0}, stir = {0};
    AS_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        const Words4 node = first[as_corner_offset(corner)];
        sum +=
            solved->weights[corner][lane] * (Floats4)(node & (Words4){~0U, ~0U, ~0U, 0xffff0000U});
        stir += solved->weights[corner][lane] * (Floats4)((node & (Words4){0, 0, 0, ~0U}) << 16);
    }
    ((Floats4 *)solved->sums)[lane] = sum;
    solved->stir[lane] = stir[3];
}

static void find_corrections(const AsTileConstants *restrict c, const AsVec3Lanes *restrict middles,
                             const Gaps *restrict gaps, Corrections *restrict solved, int padded) {
    const AsAirBox box = c->paint.box;
    if (c->batch.is_in_box) {
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            weigh_lane(&box, middles, gaps, solved, lane);
        }
    }
    for (int lane = 0; lane < padded; lane++) {
        if (c->batch.is_in_box && solved->first_node[lane] != AS_NOWHERE) {
            sum_nodes(c->flight.air_nodes, solved, lane);
        } else {
            ((Floats4 *)solved->sums)[lane] = (Floats4){0.0f, 0.0f, 0.0f, 1.0f};
            solved->stir[lane] = 0.0f;
            solved->total[lane] = 1.0f;
        }
    }
}

AS_INLINE void air_near_lane(const AsTileConstants *c, const AsParcelLanes *lanes, const Gaps *gaps,
                             const Corrections *solved, Stages *stages, const AsVec3Lanes *middles,
                             int lane) {
    const AsParcel parcel = as_get_parcel(lanes, lane);
    const float *sum = solved->sums + 4 * (ptrdiff_t)lane;
    set_air(stages, lane,
            as_air_near(&c->flight.atmosphere, &c->paint.nozzle, &parcel,
                        as_get_vec3(middles, lane), get_gap(gaps, lane),
                        as_mean_correction(
                            (AsCorrection){{sum[0], sum[1], sum[2]}, sum[3], solved->stir[lane]},
                            solved->total[lane]),
                        stages->h[lane]));
}

static void add_wind(const AsFlight *flight, const Gaps *gaps, const AsVec3Lanes *middles,
                     Stages *stages, int padded) {
    for (int lane = 0; lane < padded; lane++) {
        const AsVec3 wind = as_wind_at(&flight->atmosphere, &flight->parts,
                                       as_get_vec3(middles, lane), get_gap(gaps, lane));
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
                                    Gaps *gaps, int padded) {
    AsVec3Lanes middles;
    find_gaps(&c->flight, &lanes->position, gaps, padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        middle_lane(c, lanes, gaps, stages, &middles, lane);
    }
    find_gaps(&c->flight, &middles, gaps, padded);
    Corrections solved;
    find_corrections(c, &middles, gaps, &solved, padded);
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        air_near_lane(c, lanes, gaps, &solved, stages, &middles, lane);
    }
    if (as_is_windy(&c->flight.atmosphere)) {
        add_wind(&c->flight, gaps, &middles, stages, padded);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        gust_lane(c, lanes, stages, gaps, lane);
    }
}

AS_INLINE void suspect_lane(const AsMap *map, const AsParcelLanes *lanes, const Gaps *gaps,
                            const Starts *starts, Suspects *suspects, int lane) {
    const AsVec3 from = as_get_vec3(&starts->position, lane);
    const AsVec3 to = as_get_vec3(&lanes->position, lane);
    const AsMapSample middle = get_sample(&gaps->samples, lane);
    const float suspicion =
        as_min(as_into_bounds(map, from, to), as_past_empty_ball(map, middle, from, to));
    suspects->suspicion[lane] = starts->time_left[lane] > 0.0f ? suspicion : -1.0f;
    as_set_vec3(&suspects->outer_places, lane,
                as_outer_place(middle, from, to, as_get_vec3(&gaps->normal, lane)));
}

// as_may_touch. Returns how many it lists.
static int find_suspects(const AsPartsView *restrict parts, const AsParcelLanes *restrict lanes,
                         const Gaps *restrict gaps, const Starts *restrict starts,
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
    Samples outer;
    sample_map(parts, &suspects->outer_places, &outer, as_whole_vectors(listed));
    int kept = 0;
    for (int i = 0; i < listed; i++) {
        const int lane = suspects->lanes[i];
        const AsVec3 from = as_get_vec3(&starts->position, lane);
        const AsVec3 to = as_get_vec3(&lanes->position, lane);
        suspects->lanes[kept] = lane;
        kept += as_past_empty_ball(&map, get_sample(&outer, i), from, to) >= 0.0f &&
                as_is_finite_place(to);
    }
    return kept;
}

// Returns how that changes the number of lanes that fly on.
AS_INLINE int stop_at_parts(const AsPartsView *parts, const Starts *starts, const Stages *stages,
                            const Gaps *gaps, AsParcelLanes *lanes, int count,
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

int AS_FOR_SIMD(as_sub_step_lanes)(const AsTileConstants *restrict c, AsParcelLanes *restrict lanes,
                                   int count, AsContacts contacts) {
    const int padded = as_whole_vectors(count);
    const bool among_parts = as_is_among_parts(&c->flight);
    Stages stages;
    Gaps gaps;
    Starts starts;
    if (among_parts) {
        starts.position = lanes->position;
        memcpy(starts.time_left, lanes->time_left, sizeof starts.time_left);
        find_air_among_parts(c, lanes, &stages, &gaps, padded);
    } else {
        find_air_over_wall(c, lanes, &stages, padded);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        stokes_lane(c, lanes, &stages, lane);
    }
#pragma omp simd
    for (int lane = 0; lane < padded; lane++) {
        stages.drag_rate[lane] *= as_drag_factor(stages.reynolds[lane]);
    }
    int flying = 0;
#pragma omp simd reduction(+ : flying)
    for (int lane = 0; lane < padded; lane++) {
        flying += advance_lane(c, lanes, &stages, lane);
    }
    return flying + (c->flight.parts.count > 0 ? stop_at_parts(&c->flight.parts, &starts, &stages,
                                                               &gaps, lanes, count, contacts)
                                               : 0);
}
