#include "sim/flight/cpu/spread.h"

#define RAYS AS_USUAL_DROPS

// Offsets at first, and then places.
typedef struct Drops {
    float x[AS_MOST_DROPS], y[AS_MOST_DROPS], z[AS_MOST_DROPS];
    uint32_t cells[AS_MOST_DROPS];
} Drops;

typedef struct Rays {
    float x[RAYS], y[RAYS], z[RAYS];
    float shares[RAYS];
    uint32_t triangles[RAYS];
} Rays;

AS_INLINE void set_drop(Drops *drops, uint32_t lane, AsDrop drop) {
    drops->x[lane] = drop.position.x;
    drops->y[lane] = drop.position.y;
    drops->z[lane] = drop.position.z;
    drops->cells[lane] = drop.cell;
}

AS_INLINE AsVec3 position_of(const Drops *drops, uint32_t lane) {
    return as_vec3(drops->x[lane], drops->y[lane], drops->z[lane]);
}

AS_INLINE void offset_lane(const AsPatch *patch, uint32_t count, Drops *drops, uint32_t lane) {
    set_drop(drops, lane, (AsDrop){as_drop_offset(patch, count, lane), AS_NOWHERE});
}

AS_INLINE void paper_lane(const AsTileConstants *c, const uint8_t *stencil, const AsPatch *patch,
                          Drops *drops, uint32_t lane) {
    set_drop(drops, lane, as_drop_on_paper(&c->flight, stencil, patch, position_of(drops, lane)));
}

AS_INLINE void drop_on_paper(const AsTileConstants *c, const AsPatch *patch, Drops *drops) {
    if (c->flight.stencil) { // there is no SIMD gather of bytes
        for (uint32_t lane = 0; lane < c->paint.drops; lane++) {
            paper_lane(c, c->flight.stencil, patch, drops, lane);
        }
        return;
    }
    const uint32_t lanes = (uint32_t)as_whole_vectors((int)c->paint.drops);
#pragma omp simd
    for (uint32_t lane = 0; lane < lanes; lane++) {
        paper_lane(c, NULL, patch, drops, lane);
    }
}

AS_INLINE AsVec3 ray_of(const Rays *rays, uint32_t lane) {
    return as_vec3(rays->x[lane], rays->y[lane], rays->z[lane]);
}

AS_INLINE void set_ray(Rays *rays, uint32_t lane, AsVec3 ray) {
    rays->x[lane] = ray.x;
    rays->y[lane] = ray.y;
    rays->z[lane] = ray.z;
}

// Lanes beyond the last drop repeat the first ones.
AS_INLINE void aim(const AsPatch *patch, const Drops *drops, uint32_t count, Rays *rays) {
    for (uint32_t lane = 0; lane < RAYS; lane++) {
        set_ray(rays, lane, as_drop_ray(patch, position_of(drops, lane & (count - 1))));
        rays->shares[lane] = AS_FARTHEST_SIGHT;
        rays->triangles[lane] = AS_NOWHERE;
    }
}

AS_INLINE void sight_lane(const AsTriangle *triangle, float skin, const AsVec3 *eye,
                          uint32_t number, Rays *rays, uint32_t lane) {
    const float share =
        as_sight_of(triangle, skin, as_vec3(eye->x, eye->y, eye->z), ray_of(rays, lane));
    const uint32_t nearer = -(uint32_t)(share < rays->shares[lane]);
    rays->triangles[lane] = (number & nearer) | (rays->triangles[lane] & ~nearer);
    rays->shares[lane] = as_min(share, rays->shares[lane]);
}

// Inlined, gcc would reuse the first ray from the walk, and leave this loop scalar.
__attribute__((noinline)) static void look_at(const AsPartsView *parts, uint32_t number, AsVec3 eye,
                                              Rays *rays) {
    const AsTriangle triangle = parts->triangles[number];
    const float skin = parts->parts[triangle.part].skin;
    const AsVec3 local_eye = as_in_triangle_frame(&triangle, eye);
#pragma omp simd
    for (uint32_t lane = 0; lane < RAYS; lane++) {
        sight_lane(&triangle, skin, &local_eye, number, rays, lane);
    }
}

// How far the rays stray from the first one along an axis, with room for rounding.
AS_INLINE float widest_of(const float along[RAYS]) {
    float widest = 0.0f;
    for (uint32_t lane = 0; lane < RAYS; lane++) {
        widest = as_max(fabsf(along[lane] - along[0]), widest);
    }
    return widest * (1.001f * AS_FARTHEST_SIGHT);
}

// as_first_sight, for all rays in one walk: the first ray is tested against boxes that are grown by
// the beam's width.
AS_INLINE void look(const AsPartsView *parts, AsVec3 eye, Rays *rays) {
    const AsVec3 inverse_ray = as_inverse_path(as_vec3(0, 0, 0), ray_of(rays, 0));
    const AsVec3 width = {widest_of(rays->x), widest_of(rays->y), widest_of(rays->z)};
    for (uint32_t at = 0; at < parts->box_count;) {
        AsBvhNode box = parts->boxes[at];
        box.low = as_sub(box.low, width);
        box.high = as_add(box.high, width);
        const bool crossed = as_crosses_box(&box, eye, inverse_ray, AS_FARTHEST_SIGHT);
        at = crossed ? at + 1 : box.next;
        for (uint32_t i = box.leaf / 8; crossed && i < box.leaf / 8 + box.leaf % 8; i++) {
            look_at(parts, i, eye, rays);
        }
    }
}

// as_first_sight_at, for rays that have looked at the still parts.
static void look_at_bodies(const AsPartsView *parts, AsVec3 eye, double time_s, Rays *rays) {
    for (uint32_t body = 1; body <= parts->moving_bodies; body++) {
        const AsStance stance = as_stance_at(parts, body, time_s);
        const AsPartsView own = as_body_view(parts, body);
        Rays seen = *rays;
        for (uint32_t lane = 0; lane < RAYS; lane++) {
            set_ray(&seen, lane, as_way_into_body(&stance, ray_of(rays, lane)));
        }
        look(&own, as_into_body(&stance, eye), &seen);
        memcpy(rays->shares, seen.shares, sizeof rays->shares);
        memcpy(rays->triangles, seen.triangles, sizeof rays->triangles);
    }
}

AS_INLINE void drop_on_parts(const AsTileConstants *c, const AsPatch *patch, AsMoment moment,
                             Drops *drops) {
    Rays rays;
    aim(patch, drops, c->paint.drops, &rays);
    look(&c->flight.parts, patch->nozzle, &rays);
    if (moment.moves) {
        look_at_bodies(&c->flight.parts, patch->nozzle, moment.time_s, &rays);
    }
    const AsArrival arrival = as_arrival_of(&c->flight.parts, patch, moment);
    const AsGround ground =
        as_ground_of(&c->flight, patch, &arrival, (AsTouch){rays.shares[0], rays.triangles[0]});
    for (uint32_t lane = 0; lane < c->paint.drops; lane++) {
        const AsTouch sight = {rays.shares[lane], rays.triangles[lane]};
        set_drop(drops, lane,
                 as_drop_on_part(&c->flight, patch, &arrival, ground, ray_of(&rays, lane), sight));
    }
}

void AS_FOR_SIMD(as_spread)(const AsTileConstants *restrict c, AsPatch patch, double landed_s,
                            AsWorker *restrict worker) {
    const uint32_t count = c->paint.drops;
    const uint32_t lanes = (uint32_t)as_whole_vectors((int)count);
    Drops drops;
#pragma omp simd
    for (uint32_t lane = 0; lane < lanes; lane++) {
        offset_lane(&patch, count, &drops, lane);
    }
    if (as_has_motion(&c->flight.parts)) {
        drop_on_parts(c, &patch, as_moment(true, landed_s), &drops);
    } else if (c->flight.parts.count > 0) {
        drop_on_parts(c, &patch, as_moment(false, landed_s), &drops);
    } else {
        drop_on_paper(c, &patch, &drops);
    }
    as_bin_hits(c, drops.cells, count, 1, worker);
    worker->counts.gaps[as_gap_bin(position_of(&drops, as_picked_drop(&patch, count, 0)),
                                   position_of(&drops, as_picked_drop(&patch, count, 1)))]++;
}
