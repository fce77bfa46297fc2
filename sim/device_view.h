// What a renderer needs to draw a simulation on the back end that holds it. Places have the world's
// axes, but count from as_sim_origin, so that floats hold them wherever the scene is.
#pragma once

#include "sim/base/card.h"
#include "sim/device/device.h"
#include "sim/geometry/motion/stance.h"

typedef struct AsMistStyle {
    int layer;
    float weight; // what a particle at depth 1 adds; it falls with the square of the depth
} AsMistStyle;

// Enough for a particle of a thin stream to show in a layer whose unit suits a very dense one.
#define AS_MAX_MIST_WEIGHT 4194303

typedef enum AsMistColoring {
    AS_COLOR_BY_PAINT,
    AS_COLOR_BY_SIZE, // um; a classic particle has none, and takes the first layer
    AS_COLOR_BY_SPEED // m/s
} AsMistColoring;

// Unless it goes by paint, a particle's layer is its place on a logarithmic scale: the layers
// divide `low` to `high` evenly, and the outer two also take what lies beyond.
typedef struct AsMistRamp {
    AsMistColoring coloring;
    int layers;
    float low, high;
} AsMistRamp;

// Every particle in view adds a whole number from 1 to AS_MAX_MIST_WEIGHT to one pixel of one
// layer. A layer holds the mist of one colour, so that a particle costs one 32-bit atomic addition.
typedef struct AsMistView {
    float to_pixel[3][4]; // rows: (x, y, z, 1) to column * depth, row * depth, and depth
    float near_depth;
    int width, height;
    uint32_t *layers; // the `device` side of a buffer: layers of width * height, rows top first
    AsMistStyle (*style)(void *context, AsColor color, double rate); // rate is 0 for a burst
    void *context;
    AsMistRamp ramp;
    const float *part_depths; // as a layer: particles deeper than these are hidden. May be NULL
} AsMistView;

typedef struct AsPaperView {
    AsVec3 center, right, up, normal;
    float width, height;
    float texel_size;
    int columns, rows;        // texel (0, 0) starts at the top left corner
    const uint32_t *swatches; // for kernels only; see base/swatch.h
    const uint8_t *stencil;   // for kernels only; not 0 where a texel is masked. May be NULL
    const double *film_um;    // for kernels only
    AsCard card;              // the stencil's paint, in further swatches
    bool enabled;
} AsPaperView;

AsDevice *as_sim_device(AsSim *sim);
AsVector as_sim_origin(const AsSim *sim); // in the world
AsPaperView as_sim_paper_view(const AsSim *sim);
// For kernels only. The parts' cells are further texels of the paper's swatches and film.
AsPartsView as_sim_parts_view(const AsSim *sim);
AsPartsView as_sim_parts_host_view(const AsSim *sim); // the same, for the host
// Corner 0 to 7 of a part's bounds at rest, where it has got to in the world.
AsVector as_sim_part_corner(const AsSim *sim, int part, int corner, AsMoment moment);

// as_sim_step, adding each particle to the view in the same pass. Both bring the paper's swatches
// up to date; this one lets the shine of drying paint lag by a few frames.
bool as_sim_step_drawing(AsSim *sim, const AsMistView *view, AsError *error);
// Adds each particle to the view without moving it.
bool as_sim_draw(AsSim *sim, const AsMistView *view, AsError *error);
