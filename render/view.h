// Everything that the compose pass needs to draw one frame. Kernels take it by value.
#pragma once

#include "sim/device_view.h"

#define AS_MAX_MIST_LAYERS 8

// A quantity that is linear in a position on the picture, in pixels from its top left corner.
typedef struct AsRamp {
    float per_column, per_row, at_corner;
} AsRamp;

AS_INLINE float as_ramp_at(AsRamp ramp, float column, float row) {
    return ramp.per_column * column + (ramp.per_row * row + ramp.at_corner);
}

// Pixels from (left, top) up to, but without, (right, bottom).
typedef struct AsRect {
    int left, top, right, bottom;
} AsRect;

AS_INLINE bool as_rects_overlap(AsRect a, AsRect b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Edges are smoothed with samples on a rotated grid. These are offsets from the pixel's centre.
#define AS_SAMPLES 4

AS_INLINE float as_sample_x(int sample) {
    return sample < 2 ? 0.5f * (float)sample - 0.125f : 1.125f - 0.5f * (float)sample;
}

AS_INLINE float as_sample_y(int sample) {
    return as_sample_x((sample + 3) % AS_SAMPLES);
}

// Places on the wall are metres right of and above the paper's centre.
typedef struct AsWallView {
    AsRamp nearness; // 1 / depth; not positive where the ray misses the wall
    AsRamp x_over_depth, y_over_depth;
    float tiles_per_metre;
    float line_width; // pixels
} AsWallView;

typedef struct AsMistLayer {
    AsVec3 color;
    float thickness_per_unit; // optical thickness of a weight of 1
} AsMistLayer;

// The mist is gathered in square cells of `grain` pixels a side.
typedef struct AsMistCells {
    uint32_t *sums; // layer after layer; the compose pass leaves them zero
    int columns, rows, grain;
    int layer_count;
    float self_shadow; // the share of its light that the thickest mist loses
    AsMistLayer layers[AS_MAX_MIST_LAYERS];
} AsMistCells;

// A blurred, round-ended stroke on the wall.
typedef struct AsShadow {
    AsRect rect;
    float x, y, along_x, along_y;
    float reach, darkness;
} AsShadow;

// A round hole with a soft edge, in pixels.
typedef struct AsPeephole {
    float column, row;
    float radius, per_edge_width;
} AsPeephole;

// Vectors are in the can's own frame: see shading/can.h.
typedef struct AsCanSprite {
    AsRect rect;
    AsRect head, foot;   // outside these, only the side of its body shows
    AsRamp flanks[2];    // both are positive between the straight edges of its outline
    AsRamp rim_nearness; // 1 / depth, of the plane through those edges
    AsVec3 eye;
    AsRamp ray_x, ray_y, ray_z; // a pixel's ray, for each metre of depth
    AsVec3 light;
    AsVec3 color;
    float depth;
    float behind_mist; // the share of the mist that lies in front of it
    float opacity;
    AsPeephole peephole;
    AsShadow shadow;
} AsCanSprite;

// A circle about the origin of a plane. Its rectangle is empty when it is hidden.
typedef struct AsRingSprite {
    AsRect rect;
    AsWallView plane;
    float radius;
    AsVec3 color, outline;
} AsRingSprite;

// What a pixel shows of the parts: the nearest surface and, at its edge, one behind it.
typedef struct __attribute__((aligned(16))) AsPartPixel {
    uint32_t cells[2]; // 0 where there is no such surface
    uint32_t looks;    // the nearest one's in the lower half; see shading/part.h
    float depth;       // of the nearest
} AsPartPixel;

typedef struct AsFrameView {
    uint32_t *pixels;
    int width, height;
    AsWallView wall;
    AsPaperView paper;
    const AsPartPixel *part_pixels; // as `pixels`, to be read inside part_rect only
    AsRect part_rect;
    float heat_per_um; // 1 / the top of the heat map's scale; 0 shows the paint
    AsRingSprite ring;
    AsMistCells mist;
    const AsCanSprite *cans; // farthest first
    int can_count;
} AsFrameView;
