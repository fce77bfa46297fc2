#include "sim/geometry/motion/bodies.h"

#include "sim/def/motion.h"
#include "sim/geometry/motion/instant.h"

#include <stdlib.h>

#define SKINS_OF_MARGIN 8

// Sets each part's body, and lists a part of each body that moves.
static uint32_t sort_parts(const AsSimDef *def, AsPart *parts, const AsPartDef **leaders) {
    uint32_t count = 0;
    for (int i = 0; i < def->part_count; i++) {
        if (as_part_moves(&def->parts[i])) {
            uint32_t own = 0;
            while (own < count && !as_same_motion(leaders[own], &def->parts[i])) {
                own++;
            }
            if (own == count) {
                leaders[count++] = &def->parts[i];
            }
            parts[i].body = own + 1;
        }
    }
    return count;
}

static AsLeg leg_of(const AsBasis *basis, const AsPartRow *row, const AsPartRow *next) {
    const double per_s = next->time_s > row->time_s ? 1 / (next->time_s - row->time_s) : 0;
    const AsQuaternion turn = as_quaternion_unit(row->turn);
    const AsVector change = as_turn_between(row->turn, next->turn);
    const AsVector velocity = as_vector_mix(next->position, per_s, row->position, -per_s);
    return (AsLeg){.start_s = row->time_s,
                   .length_s = (float)(next->time_s - row->time_s),
                   .place = as_narrow(as_point_in(basis, row->position)),
                   .velocity = as_narrow(as_direction_in(basis, velocity)),
                   .turn = {as_narrow(as_direction_in(basis, (AsVector){turn.x, turn.y, turn.z})),
                            (float)turn.w},
                   .axis = as_narrow(as_direction_in(basis, as_vector_unit(change, as_axis(0)))),
                   .turns_per_s = (float)(as_vector_length(change) * per_s / (2 * AS_PI))};
}

static float reach_of(const AsBody *body) {
    const AsVector low = as_widen(as_sub(body->pivot, body->map.parts_low));
    const AsVector high = as_widen(as_sub(body->map.parts_high, body->pivot));
    return (float)as_vector_length(as_vector_max(low, high)) + SKINS_OF_MARGIN * body->map.skin;
}

// From the last leg back. A pace fades from notice as it lies farther ahead.
static void set_paces(AsBody *body, AsLeg *legs) {
    float ahead = 0;
    for (uint32_t i = body->leg_count; i-- > 0;) {
        AsLeg *leg = &legs[i];
        const float turning = (float)(2 * AS_PI * (leg->turns_per_s + fabs(body->spin_per_s)));
        leg->radian_s = as_finite_reciprocal(turning);
        leg->pace = as_length(leg->velocity) + turning * body->reach;
        leg->pace_ahead = ahead;
        ahead = as_max(leg->pace, ahead * as_max(1 - leg->length_s / AS_SOON_S, 0));
        body->fastest = as_max(body->fastest, as_length(leg->velocity));
    }
}

// For a body that has its map.
static bool add_motion(AsBodies *bodies, AsBody *body, const AsPartDef *part,
                       const AsBasis *basis) {
    const AsPartRow at_rest = {0, as_pivot_of(part), {1, 0, 0, 0}};
    body->pivot = as_narrow(as_point_in(basis, at_rest.position));
    body->reach = reach_of(body);
    body->spin_per_s = part->spin_rpm / 60;
    body->spin_axis =
        as_narrow(as_direction_in(basis, as_vector_unit(part->spin_axis, as_axis(1))));
    body->first_leg = bodies->leg_count;
    body->leg_count = (uint32_t)part->path_rows + 1;
    bodies->leg_count += body->leg_count;
    bodies->legs = as_mesh_resize(bodies->legs, bodies->leg_count, sizeof(AsLeg));
    if (!bodies->legs) {
        return false;
    }
    AsLeg *legs = bodies->legs + body->first_leg;
    const AsPartRow *row = part->path_rows > 0 ? part->path : &at_rest;
    legs[0] = leg_of(basis, row, row);
    for (size_t i = 1; i <= part->path_rows; i++, row++) {
        legs[i] = leg_of(basis, row, i < part->path_rows ? row + 1 : row);
    }
    legs[part->path_rows].length_s = INFINITY;
    set_paces(body, legs);
    bodies->tour_s = fmax(bodies->tour_s, as_part_tour_s(part));
    return true;
}

// Takes `more` over. The first array is kept as it is, so a scene of one body copies nothing.
static void *appended(void *array, size_t *count, void *more, size_t added, size_t element_bytes,
                      bool *done) {
    if (*count == 0) {
        free(array);
        *count = added;
        return more;
    }
    char *all = as_mesh_resize(array, *count + added, element_bytes);
    if (all && added > 0) {
        memcpy(all + *count * element_bytes, more, added * element_bytes);
    }
    free(more);
    *count += added;
    *done = *done && all;
    return all;
}

// Builds the tree and the map of one body, and moves them to the end of `joined`.
static bool add_shape(const AsMeshes *apart, const AsBodyWork *work, AsMeshes *joined,
                      AsBody *body) {
    AsMeshes own = {.triangles = apart->triangles, .triangle_count = apart->triangle_count};
    bool done =
        as_mesh_join_boxes(apart, work, &own) && as_mesh_add_distance_map(&own, work, &body->map);
    if (!done) {
        own.box_count = own.map_split_count = own.map_node_count = 0;
    }
    body->first_box = (uint32_t)joined->box_count;
    body->box_count = (uint32_t)own.box_count;
    body->first_split = (uint32_t)joined->map_split_count;
    body->first_node = (uint32_t)joined->map_node_count;
    joined->boxes = appended(joined->boxes, &joined->box_count, own.boxes, own.box_count,
                             sizeof(AsBvhNode), &done);
    joined->map_splits = appended(joined->map_splits, &joined->map_split_count, own.map_splits,
                                  own.map_split_count, sizeof(uint32_t), &done);
    joined->map_nodes = appended(joined->map_nodes, &joined->map_node_count, own.map_nodes,
                                 own.map_node_count, sizeof(AsMapNode), &done);
    return done;
}

bool as_bodies_prepare(AsBodies *bodies, AsMeshes *meshes, const AsSimDef *def,
                       const AsBasis *basis, AsPart *parts, int threads) {
    const AsPartDef *leaders[AS_MAX_PARTS];
    const uint32_t moving_count = sort_parts(def, parts, leaders);
    const AsMeshes apart = *meshes;
    meshes->boxes = NULL;
    meshes->box_count = 0;
    AsBodyWork work = {.scene = def, .parts = parts, .threads = threads};
    bool done = true;
    for (uint32_t body = 0; done && body <= moving_count; body++) {
        work.parts_before += work.count;
        work.count = 0;
        for (int i = 0; i < def->part_count; i++) {
            if (parts[i].body == body) {
                work.members[work.count++] = (uint32_t)i;
            }
        }
        AsBody made = {0};
        done = work.count == 0 || add_shape(&apart, &work, meshes, &made);
        if (body == 0) {
            bodies->still_map = made.map;
            bodies->still_boxes = made.box_count;
        } else {
            done = done && add_motion(bodies, &made, leaders[body - 1], basis);
            bodies->moving[bodies->moving_count++] = made;
        }
    }
    free(apart.boxes);
    return done;
}
