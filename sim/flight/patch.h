// A parcel stands for thousands of droplets, which gusts would scatter. So its paint lands as
// several equal drops on a small patch, which takes most of the sampling noise out of the film.
//
// A drop that may not go to its place stays with the parcel. Each such rule holds alike for the way
// there and the way back, so an even film stays even right up to an edge (docs/model.md).
#pragma once

#include "sim/flight/among_bodies.h"

#define AS_LEAST_PATCH 1e-4f // m; a smaller radius is not worth the work

typedef struct AsPatch {
    AsVec3 nozzle, middle; // where the parcel was born, and where it has landed
    uint32_t cell;         // that it has landed on
    float radius;
    AsVec3 inwards;    // the shift that keeps the spray as wide as it was
    uint32_t bits;     // random
    AsVec3 across, up; // its axes
} AsPatch;

typedef struct AsDrop {
    AsVec3 position;
    uint32_t cell;
} AsDrop;

// The paper behind parts takes each parcel whole, which keeps their shadows as they are.
AS_INLINE bool as_is_spread(const AsFlight *flight, AsSurface surface) {
    return surface == (flight->parts.count > 0 ? AS_SURFACE_PART : AS_SURFACE_PAPER);
}

// Gusts scatter droplets by about their speed times the time that drag has cost the parcel, up to
// the jet's own width. The factors are fitted to flights of 15 to 300 um over 6 to 60 cm.
AS_INLINE AsPatch as_patch_of(const AsFlight *flight, const AsPaint *paint, AsVec3 nozzle,
                              const AsParcel *parcel, float age, uint32_t cell) {
    const float distance = as_length(as_sub(parcel->position, nozzle));
    const float delay = as_max(age - distance * as_finite_reciprocal(paint->nozzle.speed), 0.0f);
    const float jet_speed =
        paint->nozzle.jet.strength * as_reciprocal(distance + paint->nozzle.origin_distance);
    const float scatter =
        flight->atmosphere.turbulence * as_min(0.9f * delay * jet_speed, 0.2f * distance);
    const float deviation = paint->patch_share * scatter;

    const float width2 =
        scatter * scatter + 0.36f * paint->nozzle.cone_versine * distance * distance + 1e-20f;
    const AsVec3 from_origin =
        as_add_scaled(as_sub(parcel->position, nozzle), flight->atmosphere.drift, -age);
    const AsVec3 off_axis =
        as_add_scaled(from_origin, parcel->axis, -as_dot(from_origin, parcel->axis));
    // Overspray far from the axis thins out slowly, and needs less.
    const float in_spray =
        as_min(9.0f * width2 * as_finite_reciprocal(as_dot(off_axis, off_axis)), 1);
    const float pull = 0.5f * deviation * deviation * as_reciprocal(width2) * in_spray;

    // On parts the patch is a beam from the nozzle, so no drop enters a shadow or passes a sheet.
    AsVec3 across = as_vec3(1, 0, 0), up = as_vec3(0, 1, 0);
    if (flight->parts.count > 0) {
        const AsVec3 along = as_normalize(as_sub(parcel->position, nozzle));
        across = as_square_to(along);
        up = as_cross(along, across);
    }
    const AsPatch patch = {
        nozzle,
        parcel->position,
        cell,
        2.0f * deviation,
        as_scale(off_axis, -pull),
        as_mix(as_bits_of(parcel->position.x) ^ as_mix(as_bits_of(parcel->position.y))),
        across,
        up};
    return patch;
}

// Drop 0 stays in the middle, and the others cover a disc as a sunflower's seeds do.
AS_INLINE AsVec3 as_drop_offset(const AsPatch *patch, uint32_t drops, uint32_t drop) {
    const float place = as_index_to_float(drop) - as_index_to_float(patch->bits & 1023) / 1024;
    const float moves = as_index_to_float((drop + AS_MOST_DROPS - 1) / AS_MOST_DROPS); // 0 or 1
    const float radius =
        moves * patch->radius * as_sqrt(fabsf(place) * as_reciprocal(as_index_to_float(drops - 1)));
    const float turn =
        0.381966f * as_index_to_float(drop) + as_index_to_float(patch->bits >> 10 & 4095) / 4096;
    const AsVec3 inwards = as_scale(patch->inwards, moves);
    return as_add_scaled(as_add_scaled(inwards, patch->across, radius * as_cos_turns(turn)),
                         patch->up, radius * as_sin_turns(turn));
}

// AS_NOWHERE off the paper and on the stencil, which may be NULL.
AS_INLINE uint32_t as_open_texel(const AsFlight *flight, const uint8_t *stencil, AsVec3 position) {
    const uint32_t texel = as_texel_at(flight, as_sub(position, flight->paper.center));
    return stencil && texel != AS_NOWHERE && stencil[texel] ? AS_NOWHERE : texel;
}

// It gets there in two steps, and bounces back from one that is blocked. Just staying would leave
// a line of specks along every edge.
AS_INLINE AsDrop as_drop_on_paper(const AsFlight *flight, const uint8_t *stencil,
                                  const AsPatch *patch, AsVec3 offset) {
    const AsVec3 step = as_vec3(0.5f * offset.x, 0.5f * offset.y, 0.0f);
    const AsVec3 first = as_add(patch->middle, step);
    const uint32_t first_texel = as_open_texel(flight, stencil, first);
    const bool bounces = first_texel == AS_NOWHERE;
    const AsVec3 second = as_add_scaled(patch->middle, step, bounces ? -1.0f : 2.0f);
    const uint32_t second_texel = as_open_texel(flight, stencil, second);
    const bool stops = second_texel == AS_NOWHERE;
    const AsDrop landed = {as_choose(stops, as_choose(bounces, patch->middle, first), second),
                           stops ? (bounces ? patch->cell : first_texel) : second_texel};
    return landed;
}

AS_INLINE AsVec3 as_drop_ray(const AsPatch *patch, AsVec3 offset) {
    return as_add(as_sub(patch->middle, patch->nozzle), offset);
}

// The instant at which a patch lands, and the stance of its part then. That also places the
// triangles of other parts, wrongly, but no drop may go to those.
typedef struct AsArrival {
    AsMoment moment;
    AsStance stance;
} AsArrival;

AS_INLINE AsArrival as_arrival_of(const AsPartsView *parts, const AsPatch *patch, AsMoment moment) {
    const uint32_t part = moment.moves ? as_part_with_cell(parts->parts, patch->cell) : 0;
    const AsArrival arrival = {moment, as_stance_of_part(parts, part, moment)};
    return arrival;
}

// The surface that a patch lies on.
typedef struct AsGround {
    AsVec3 normal;
    uint32_t part; // AS_NOWHERE if the nozzle cannot see the patch's middle, or only edge on
    float room;    // at the middle; infinite if nothing stands near
} AsGround;

// How far the nearest surface is from a place this high above the ground: less near a wall.
AS_INLINE float as_room_above(const AsFlight *flight, AsMoment moment, AsVec3 place, AsVec3 normal,
                              float height) {
    return as_nearby_at(&flight->parts, flight->wall_depth, as_add_scaled(place, normal, height),
                        moment)
        .gap.height;
}

AS_INLINE AsVec3 as_normal_towards(const AsTriangle *triangle, AsVec3 ray) {
    const AsVec3 normal = as_cross(triangle->x_axis, triangle->y_axis);
    return as_scale(normal, as_dot(normal, ray) > 0.0f ? -1.0f : 1.0f);
}

AS_INLINE bool as_is_edge_on(AsVec3 normal, AsVec3 ray) {
    const float facing = as_dot(normal, ray);
    return facing * facing < 0.04f * as_dot(ray, ray);
}

// From the sight along the ray of drop 0.
AS_INLINE AsGround as_ground_of(const AsFlight *flight, const AsPatch *patch,
                                const AsArrival *arrival, AsTouch sight) {
    const AsPartsView *parts = &flight->parts;
    AsGround ground = {as_vec3(0, 0, 0), AS_NOWHERE, INFINITY};
    if (sight.triangle != AS_NOWHERE) {
        const AsTriangle triangle =
            as_triangle_in_stance(&arrival->stance, &parts->triangles[sight.triangle]);
        const AsVec3 ray = as_sub(patch->middle, patch->nozzle);
        const AsVec3 seen = as_add_scaled(patch->nozzle, ray, sight.share);
        ground.normal = as_normal_towards(&triangle, ray);
        if (as_cell_at(parts, &triangle, seen, patch->nozzle) == patch->cell &&
            !as_is_edge_on(ground.normal, ray)) {
            ground.part = triangle.part;
            if (as_room_above(flight, arrival->moment, seen, ground.normal, 3.2f * patch->radius) <
                2.9f * patch->radius) {
                ground.room = as_room_above(flight, arrival->moment, seen, ground.normal,
                                            2.0f * patch->radius);
            }
        }
    }
    return ground;
}

// Film thins steeply into an inside corner, and long ways would fill that in.
AS_INLINE bool as_has_room(const AsFlight *flight, const AsPatch *patch, AsMoment moment,
                           AsGround ground, AsVec3 ray, AsVec3 seen, AsVec3 normal) {
    if (ground.room == INFINITY) {
        return true;
    }
    const float room =
        as_min(ground.room, as_room_above(flight, moment, seen, normal, 2.0f * patch->radius));
    return as_length(as_sub(ray, as_sub(patch->middle, patch->nozzle))) < 0.55f * room;
}

// The surface may bend by 25 degrees on the way. More is an edge, or a step to another surface.
AS_INLINE AsDrop as_drop_on_part(const AsFlight *flight, const AsPatch *patch,
                                 const AsArrival *arrival, AsGround ground, AsVec3 ray,
                                 AsTouch sight) {
    AsDrop drop = {patch->middle, patch->cell};
    if (ground.part == AS_NOWHERE || sight.triangle == AS_NOWHERE) {
        return drop;
    }
    const AsTriangle *triangle = &flight->parts.triangles[sight.triangle];
    AsTriangle placed;
    if (arrival->stance.moves) { // a copy would cost the kernel for still parts its registers
        placed = as_triangle_in_stance(&arrival->stance, triangle);
        triangle = &placed;
    }
    const AsVec3 normal = as_normal_towards(triangle, ray);
    const AsVec3 seen = as_add_scaled(patch->nozzle, ray, sight.share);
    const AsVec3 way = as_sub(seen, patch->middle);
    const float rise = as_dot(way, as_add(normal, ground.normal));
    if (triangle->part == ground.part && as_dot(normal, ground.normal) > 0.9f &&
        rise * rise < 0.04f * as_dot(way, way) && !as_is_edge_on(normal, ray) &&
        seen.z > -flight->wall_depth &&
        as_has_room(flight, patch, arrival->moment, ground, ray, seen, normal)) {
        drop.position = seen;
        drop.cell = as_cell_at(&flight->parts, triangle, seen, patch->nozzle);
    }
    return drop;
}

// How far apart a parcel's drops land tells how much noise is left. Each parcel reports on two
// that are picked at random, and may be the same one.
AS_INLINE uint32_t as_picked_drop(const AsPatch *patch, uint32_t drops, int pick) {
    return patch->bits >> (22 + 5 * pick) & (drops - 1);
}

AS_INLINE uint32_t as_gap_bin(AsVec3 a, AsVec3 b) {
    const AsVec3 gap = as_sub(a, b);
    const float bin = as_log2(as_dot(gap, gap) * (1 / (AS_LEAST_GAP * AS_LEAST_GAP)));
    return (uint32_t)(int32_t)as_clamp(bin, 0.0f, AS_GAP_BINS - 1);
}

// For a parcel that as_parcel_land has landed.
AS_INLINE AsPatch as_parcel_patch(const AsFlight *flight, const AsBatch *batch,
                                  const AsPaint *paint, uint32_t index, const AsParcel *parcel,
                                  uint32_t cell) {
    const float age = as_min(as_age(batch, index), batch->max_age) + parcel->time_left;
    return as_patch_of(flight, paint, as_birthplace(batch, index), parcel, age, cell);
}
