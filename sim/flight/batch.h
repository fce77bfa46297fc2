// What kernels of both models do with a batch: find it, time it, land it and draw it.
#pragma once

#include "sim/device_view.h"
#include "sim/flight/views.h"

// Through int32_t, which AVX2 converts in one instruction.
AS_INLINE float as_index_to_float(uint32_t index) {
    return (float)(int32_t)index;
}

typedef struct AsTile {
    uint32_t batch;
    uint32_t begin, end; // within the batch
} AsTile;

// `number` counts the tiles of the whole pass, and this one lies in `batch`.
AS_INLINE AsTile as_tile_of(const AsFlight *flight, uint32_t batch, uint32_t number) {
    const uint32_t begin = (number - flight->batches[batch].first_tile) * flight->tile_size;
    const uint32_t full = begin + flight->tile_size;
    const uint32_t count = flight->batches[batch].count;
    const AsTile tile = {batch, begin, full < count ? full : count};
    return tile;
}

// At the end of this frame.
AS_INLINE float as_age(const AsBatch *batch, uint32_t index) {
    return as_max(batch->first_age + batch->age_step * as_index_to_float(index), 0.0f);
}

// How long before the end of this frame a particle has expired.
AS_INLINE float as_time_past_expiry(float age, float max_age) {
    return as_max(age - max_age, 0.0f);
}

// The part of the last `span` seconds that comes after a particle's birth and before its expiry.
AS_INLINE float as_flight_time(float age, float max_age, float span) {
    return as_max(as_min(age, span) - as_time_past_expiry(age, max_age), 0.0f);
}

AS_INLINE float as_frames_to_seconds(uint32_t frames) {
    return as_index_to_float(frames) * AS_FRAME_S;
}

AS_INLINE AsVec3 as_birthplace(const AsBatch *batch, uint32_t index) {
    return as_add_scaled(batch->position, batch->position_step, as_index_to_float(index));
}

// The cell of a grid that holds (column, row); AS_NOWHERE outside it, and for NaN.
AS_INLINE uint32_t as_grid_cell(float column, float row, uint32_t columns, uint32_t rows) {
    const bool inside = column >= 0.0f && column < as_index_to_float(columns) && row >= 0.0f &&
                        row < as_index_to_float(rows);
    return inside ? (uint32_t)(int32_t)row * columns + (uint32_t)(int32_t)column : AS_NOWHERE;
}

AS_INLINE void as_log_hit(const AsFlight *flight, uint32_t paint, AsHitRecord hit,
                          AsSurface surface) {
    if (flight->hit_log) {
        hit.can = (int16_t)flight->paints[paint].can;
        hit.surface = (uint8_t)surface;
        flight->hit_log[as_atomic_add(&flight->logged->hits, 1)] = hit;
    }
}

// For a place on the wall, from the paper's middle. AS_NOWHERE off the paper.
AS_INLINE uint32_t as_texel_at(const AsFlight *flight, AsVec3 place) {
    const float column =
        0.5f * as_index_to_float(flight->columns) + place.x * flight->texels_per_metre;
    const float row = 0.5f * as_index_to_float(flight->rows) - place.y * flight->texels_per_metre;
    return as_grid_cell(column, row, flight->columns, flight->rows);
}

typedef struct AsLanding {
    AsSurface surface;
    uint32_t cell; // of film, unless the surface is the wall
} AsLanding;

// Logs a hit on the wall, and tells what is there.
AS_INLINE AsLanding as_land(const AsFlight *flight, uint32_t paint, AsHitRecord hit) {
    AsLanding landing = {AS_SURFACE_WALL, as_texel_at(flight, hit.position)};
    if (landing.cell != AS_NOWHERE) {
        const bool masked = flight->stencil && flight->stencil[landing.cell];
        landing.surface = masked ? AS_SURFACE_STENCIL : AS_SURFACE_PAPER;
        if (masked) {
            landing.cell = as_card_cell(&flight->card, hit.position.x, hit.position.y);
        }
    }
    hit.position.z = 0.0f;
    as_log_hit(flight, paint, hit, landing.surface);
    return landing;
}

AS_INLINE AsSurface as_surface_with_cell(const AsPartsView *parts, uint32_t cell) {
    const bool is_mask =
        parts->masks != 0 && (parts->masks >> as_part_with_cell(parts->parts, cell) & 1) != 0;
    return is_mask ? AS_SURFACE_MASK : AS_SURFACE_PART;
}

// The paint on the stencil and on masks counts as lost.
AS_INLINE bool as_is_target(AsSurface surface) {
    return surface == AS_SURFACE_PAPER || surface == AS_SURFACE_PART;
}

AS_INLINE void as_tally_landing(AsTally *tally, AsSurface surface) {
    tally->on_paper += surface == AS_SURFACE_PAPER;
    tally->on_parts += surface == AS_SURFACE_PART;
    tally->masked += surface == AS_SURFACE_STENCIL || surface == AS_SURFACE_MASK;
    tally->missed += surface == AS_SURFACE_WALL;
}

typedef struct AsSplat {
    uint32_t pixel; // AS_NOWHERE when out of view
    uint32_t weight;
} AsSplat;

AS_INLINE float as_project(const float row[4], AsVec3 position) {
    return row[3] + row[0] * position.x + row[1] * position.y + row[2] * position.z;
}

AS_INLINE AsSplat as_splat_of(const AsSplatView *view, float mist_weight, AsVec3 position) {
    const float depth = as_project(view->to_pixel[2], position);
    const float nearness = as_reciprocal(depth);
    const uint32_t pixel =
        as_grid_cell(as_project(view->to_pixel[0], position) * nearness,
                     as_project(view->to_pixel[1], position) * nearness, view->width, view->height);
    const float weight = as_clamp(mist_weight * nearness * nearness + 0.5f, 1, AS_MAX_MIST_WEIGHT);
    const AsSplat splat = {depth > view->near_depth ? pixel : AS_NOWHERE,
                           (uint32_t)(int32_t)weight};
    return splat;
}

AS_INLINE AsSplat as_hidden_by_parts(const AsSplatView *view, AsSplat splat, AsVec3 position) {
    if (view->part_depths && splat.pixel != AS_NOWHERE &&
        as_project(view->to_pixel[2], position) > view->part_depths[splat.pixel]) {
        splat.pixel = AS_NOWHERE;
    }
    return splat;
}

AS_INLINE uint32_t *as_mist_layer(const AsSplatView *view, const AsPaint *paint) {
    return view->layers + (size_t)paint->mist_layer * view->width * view->height;
}

AS_INLINE void as_add_splat(uint32_t *layer, AsSplat splat) {
    if (splat.pixel != AS_NOWHERE) {
        as_atomic_add(&layer[splat.pixel], splat.weight);
    }
}

// Both models keep a particle's position in the first three words of its place.
AS_INLINE AsVec3 as_position_of(AsQuad place) {
    return as_vec3(as_float_of(place.x), as_float_of(place.y), as_float_of(place.z));
}

AS_INLINE AsQuad as_place_of(AsVec3 position, float fourth) {
    const AsQuad place = {as_bits_of(position.x), as_bits_of(position.y), as_bits_of(position.z),
                          as_bits_of(fourth)};
    return place;
}
