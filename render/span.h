// What the CPU's compose pass works on: a short piece of a row, with an array for each quantity.
// Stages shade whole vectors of it, and what lies past the picture is dropped.
#pragma once

#include "render/shading/mist.h"
#include "render/shading/wall.h"

enum {
    SPAN = 128,
    LANES = 8,       // for every instruction set, so that all draw the same picture
    ROOM = SPAN + 16 // a vector may start at any pixel, and arrays start on cache lines
};

typedef struct Colors {
    _Alignas(64) float r[ROOM];
    float g[ROOM], b[ROOM];
} Colors;

typedef struct VeilSpan {
    Colors colors;
    float opacity[ROOM];
} VeilSpan;

// What lies past the picture or the parts' rectangle has no looks.
typedef struct PartSpan {
    _Alignas(64) uint32_t looks[SPAN];
    uint32_t front[SPAN], back[SPAN]; // cells
    float depths[SPAN];
    bool any, hides_all;
} PartSpan;

typedef struct WallSpan {
    _Alignas(64) float x[SPAN];
    float y[SPAN], pixel_width[SPAN], pixel_height[SPAN], seen[SPAN];
} WallSpan;

typedef struct Span {
    AsRect rect;
    float column, row; // the centre of the first pixel
    WallSpan wall;     // filled in only where the wall or the paper is drawn
    Colors colors;
} Span;

// Pixels, counted from the span's first.
typedef struct Range {
    int first, end;
} Range;

AS_INLINE AsVec3 load(const Colors *colors, int i) {
    return as_vec3(colors->r[i], colors->g[i], colors->b[i]);
}

AS_INLINE void store(Colors *colors, int i, AsVec3 color) {
    colors->r[i] = color.x;
    colors->g[i] = color.y;
    colors->b[i] = color.z;
}

AS_INLINE AsVeil load_veil(const VeilSpan *veil, int i) {
    return (AsVeil){load(&veil->colors, i), veil->opacity[i]};
}

AS_INLINE int smaller(int a, int b) {
    return a < b ? a : b;
}

// Without its depth.
AS_INLINE AsWallPoint wall_under(const Span *span, int i) {
    const WallSpan *wall = &span->wall;
    return (AsWallPoint){.x = wall->x[i],
                         .y = wall->y[i],
                         .pixel_width = wall->pixel_width[i],
                         .pixel_height = wall->pixel_height[i],
                         .seen = wall->seen[i]};
}

AS_INLINE Range pixels_within(const Span *span, AsRect rect) {
    return (Range){rect.left > span->rect.left ? rect.left - span->rect.left : 0,
                   smaller(rect.right, span->rect.right) - span->rect.left};
}

// The whole vectors of a span that a rectangle reaches.
AS_INLINE Range vectors_within(const Span *span, AsRect rect) {
    const Range pixels = pixels_within(span, rect);
    return (Range){pixels.first / LANES * LANES, (pixels.end + LANES - 1) / LANES * LANES};
}
