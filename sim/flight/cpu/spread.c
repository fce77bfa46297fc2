#include "sim/flight/cpu/spread.h"

#define RAYS AS_MOST_DROPS_ON_PARTS

typedef struct Drops {
    float x[AS_MOST_DROPS], y[AS_MOST_DROPS], z[AS_MOST_DROPS];
    uint32_t cells[AS_MOST_DROPS];
} Drops;

typedef struct Beam {
    float x[RAYS], y[RAYS], z[RAYS];
    float inverse_x[RAYS], inverse_y[RAYS], inverse_z[RAYS];
    float shares[RAYS];
    uint32_t triangles[RAYS];
} Beam;

AS_INLINE void set_drop(Drops *drops, uint32_t lane, AsDrop drop) {
    drops->x[lane] = drop.position.x;
    drops->y[lane] = drop.position.y;
    drops->z[lane] = drop.position.z;
    drops->cells[lane] = drop.cell;
}

AS_INLINE AsVec3 position_of(const Drops *drops, uint32_t lane) {
    return as_vec3(drops->x[lane], drops->y[lane], drops->z[lane]);
}

AS_INLINE void paper_lane(const AsTileConstants *c, const uint8_t *stencil, const AsPatch *patch,
                          Drops *drops, uint32_t lane) {
    set_drop(drops, lane, as_drop_on_paper(&c->flight, stencil, patch, c->paint.drops, lane));
}

AS_INLINE void drop_on_paper(const AsTileConstants *c, const AsPatch *patch, Drops *drops) {
    if (c->flight.stencil) { // there is no SIMD gather of bytes
        for (uint32_t lane = 0; lane < c->paint.drops; lane++) {
            paper_lane(c, c->flight.stencil, patch, drops, lane);
        }
        return;
    }
#pragma omp simd
    for (uint32_t lane = 0; lane < AS_MOST_DROPS; lane++) {
        paper_lane(c, NULL, patch, drops, lane);
    }
}

AS_INLINE AsVec3 ray_of(const Beam *beam, uint32_t lane) {
    return as_vec3(beam->x[lane], beam->y[lane], beam->z[lane]);
}

// Lanes beyond the last drop repeat the first ones.
AS_INLINE void aim_lane(const AsPatch *patch, uint32_t drops, Beam *beam, uint32_t lane) {
    const AsVec3 ray = as_drop_ray(patch, drops, lane & (drops - 1));
    const AsVec3 inverse = as_inverse_path(as_vec3(0, 0, 0), ray);
    beam->x[lane] = ray.x;
    beam->y[lane] = ray.y;
    beam->z[lane] = ray.z;
    beam->inverse_x[lane] = inverse.x;
    beam->inverse_y[lane] = inverse.y;
    beam->inverse_z[lane] = inverse.z;
    beam->shares[lane] = AS_FARTHEST_SIGHT;
    beam->triangles[lane] = AS_NOWHERE;
}

AS_INLINE int crosses_lane(const AsBvhNode *box, AsVec3 eye, const Beam *beam, uint32_t lane) {
    const AsVec3 inverse = {beam->inverse_x[lane], beam->inverse_y[lane], beam->inverse_z[lane]};
    return as_crosses_box(box, eye, inverse, beam->shares[lane]);
}

AS_INLINE void look_at(const AsPartsView *parts, uint32_t number, AsVec3 eye, Beam *beam) {
    const AsTriangle triangle = parts->triangles[number];
    const float skin = parts->parts[triangle.part].skin;
    const AsVec3 local_eye = as_in_triangle_frame(&triangle, eye);
#pragma omp simd
    for (uint32_t lane = 0; lane < RAYS; lane++) {
        const float share = as_sight_of(&triangle, skin, local_eye, ray_of(beam, lane));
        const uint32_t nearer = share < beam->shares[lane] ? ~0U : 0;
        beam->triangles[lane] = (number & nearer) | (beam->triangles[lane] & ~nearer);
        beam->shares[lane] = as_min(share, beam->shares[lane]);
    }
}

// as_first_sight, for all rays in one walk.
AS_INLINE void look(const AsPartsView *parts, AsVec3 eye, Beam *beam) {
    for (uint32_t at = 0; at < parts->box_count;) {
        const AsBvhNode box = parts->boxes[at];
        int crossed = 0;
#pragma omp simd reduction(| : crossed)
        for (uint32_t lane = 0; lane < RAYS; lane++) {
            crossed |= crosses_lane(&box, eye, beam, lane);
        }
        at = crossed ? at + 1 : box.next;
        for (uint32_t i = box.leaf / 8; crossed && i < box.leaf / 8 + box.leaf % 8; i++) {
            look_at(parts, i, eye, beam);
        }
    }
}

AS_INLINE void drop_on_parts(const AsTileConstants *c, const AsPatch *patch, Drops *drops) {
    Beam beam;
#pragma omp simd
    for (uint32_t lane = 0; lane < RAYS; lane++) {
        aim_lane(patch, c->paint.drops, &beam, lane);
    }
    look(&c->flight.parts, patch->nozzle, &beam);
    const AsGround ground =
        as_ground_of(&c->flight.parts, patch, (AsTouch){beam.shares[0], beam.triangles[0]});
    for (uint32_t lane = 0; lane < c->paint.drops; lane++) {
        const AsTouch sight = {beam.shares[lane], beam.triangles[lane]};
        set_drop(drops, lane,
                 as_drop_on_part(&c->flight, patch, ground, ray_of(&beam, lane), sight));
    }
}

void AS_FOR_SIMD(as_spread)(const AsTileConstants *restrict c, AsPatch patch,
                            AsWorker *restrict worker) {
    const uint32_t count = c->paint.drops;
    Drops drops;
    if (c->flight.parts.count > 0) {
        drop_on_parts(c, &patch, &drops);
    } else {
        drop_on_paper(c, &patch, &drops);
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        as_bin_hits(c, drops.cells[lane], 1, worker);
    }
    worker->counts.gaps[as_gap_bin(position_of(&drops, as_picked_drop(&patch, count, 0)),
                                   position_of(&drops, as_picked_drop(&patch, count, 1)))]++;
}
