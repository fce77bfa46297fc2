// From a pixel's four samples to what the compose pass needs of the parts there.
#pragma once

#include "render/parts/beam.h"
#include "sim/geometry/cells.h"

// A sample this much farther than the pixel's nearest is on another surface.
#define AS_SAME_SURFACE 0.995f

AS_INLINE AsVec3 as_sampled_point(const AsPartsLens *lens, float nearness, float column,
                                  float row) {
    return as_add_scaled(lens->eye, as_ray_through(lens, column, row), as_reciprocal(nearness));
}

// One of a surface's samples, which stands for them all.
typedef struct AsSpot {
    uint32_t triangle;
    float nearness;
    float x, y; // from the pixel's centre
} AsSpot;

typedef struct AsSurfaces {
    AsSpot front, back;
    uint32_t looks;
    float depth;
} AsSurfaces;

AS_INLINE AsSpot as_spot_if(bool taken, AsSample sample, int which, AsSpot otherwise) {
    const AsSpot spot = {taken ? sample.tag / AS_TAG_LEVELS : otherwise.triangle,
                         taken ? sample.nearness : otherwise.nearness,
                         taken ? as_sample_x(which) : otherwise.x,
                         taken ? as_sample_y(which) : otherwise.y};
    return spot;
}

AS_INLINE float as_part_nearness(AsSample sample) {
    return sample.tag != AS_NOWHERE ? sample.nearness : 0.0f;
}

AS_INLINE AsSurfaces as_with_sample(AsSurfaces surfaces, AsSample sample, int which,
                                    float nearest) {
    const uint32_t look =
        sample.tag != AS_NOWHERE ? as_look_of(which, sample.tag % AS_TAG_LEVELS) : 0;
    const bool in_front = as_part_nearness(sample) > AS_SAME_SURFACE * nearest;
    surfaces.looks += in_front ? look : look << 16;
    surfaces.front = as_spot_if(in_front, sample, which, surfaces.front);
    surfaces.back = as_spot_if((in_front ? 0 : look) != 0, sample, which, surfaces.back);
    return surfaces;
}

// A surface that is not there gets a harmless spot.
AS_INLINE AsSurfaces as_surfaces_of(AsSample a, AsSample b, AsSample c, AsSample d) {
    const float nearest = as_max(as_max(as_part_nearness(a), as_part_nearness(b)),
                                 as_max(as_part_nearness(c), as_part_nearness(d)));
    AsSurfaces surfaces = {
        {0, 1.0f, 0.0f, 0.0f}, {0, 1.0f, 0.0f, 0.0f}, 0, as_reciprocal(as_max(nearest, 1e-30f))};
    surfaces = as_with_sample(as_with_sample(surfaces, a, 0, nearest), b, 1, nearest);
    return as_with_sample(as_with_sample(surfaces, c, 2, nearest), d, 3, nearest);
}

AS_INLINE uint32_t as_spot_cell(const AsScanView *view, const AsTriangle *triangle, AsSpot spot,
                                int column, int row) {
    const AsVec3 point = as_sampled_point(&view->lens, spot.nearness, (float)column + 0.5f + spot.x,
                                          (float)row + 0.5f + spot.y);
    return as_cell_at(&view->parts, triangle, point, view->lens.eye);
}

// 0 for a surface with no look.
AS_INLINE uint32_t as_surface_cell(const AsScanView *view, uint32_t look, AsSpot spot, int column,
                                   int row, bool moves) {
    if (look == 0) {
        return 0;
    }
    const AsTriangle triangle = as_shown_triangle(&view->parts, &view->lens, spot.triangle, moves);
    return as_spot_cell(view, &triangle, spot, column, row);
}

// A cell of mist is hidden by what covers half of its first pixel.
AS_INLINE float as_mist_depth(uint32_t looks, float depth) {
    return as_look_share(as_covered_samples(looks)) >= 0.5f ? depth : INFINITY;
}

// Covers the samples of the pixel that has its top left corner here. A single one is in its middle.
AS_INLINE void as_cover_pixel(const AsPartsView *all, const AsPartsLens *camera, float left,
                              float top, bool moves, int count, AsSample *samples) {
    for (uint32_t body = 0; body <= as_last_body(all, moves); body++) {
        const AsPartsView parts = as_body_view(all, body);
        const AsStance stance = as_shown_stance(all, camera, body);
        const AsPartsLens lens = as_lens_in_body(camera, &stance);
        const AsBeam beam = as_beam(&lens, left, top, 1, 1);
        const float spread = count > 1 ? 1.0f : 0.0f;
        uint32_t at = 0;
        for (uint32_t leaf = 0; (leaf = as_next_leaf(&parts, &lens, &beam, &at)) != 0;) {
            for (uint32_t index = leaf / 8; index < leaf / 8 + leaf % 8; index++) {
                AsOutline outline;
                if (as_outline(&parts, &lens, &beam, index, &outline)) {
                    for (int i = 0; i < count; i++) {
                        samples[i] = as_cover_sample(&outline, 0.5f + spread * as_sample_x(i),
                                                     0.5f + spread * as_sample_y(i), samples[i]);
                    }
                }
            }
        }
    }
}

// All of the scan for one pixel.
AS_INLINE void as_scan_pixel(const AsScanView *view, int column, int row, bool moves) {
    const AsPartsLens *lens = &view->lens;
    AsSample samples[AS_SAMPLES];
    for (int i = 0; i < AS_SAMPLES; i++) {
        samples[i] = as_bare_sample(lens, (float)column + 0.5f + as_sample_x(i),
                                    (float)row + 0.5f + as_sample_y(i));
    }
    as_cover_pixel(&view->parts, lens, (float)column, (float)row, moves, AS_SAMPLES, samples);
    const AsSurfaces found = as_surfaces_of(samples[0], samples[1], samples[2], samples[3]);
    const AsPartPixel pixel = {
        {as_surface_cell(view, found.looks, found.front, column, row, moves),
         as_surface_cell(view, found.looks >> 16, found.back, column, row, moves)},
        found.looks,
        found.depth};
    view->pixels[(size_t)row * (size_t)view->width + (size_t)column] = pixel;
    if (column % view->grain == 0 && row % view->grain == 0) {
        view->mist_depths[row / view->grain * view->mist_columns + column / view->grain] =
            as_mist_depth(found.looks, found.depth);
    }
}
