// What goes into the renderer and what comes out of it. render.h has its functions.
#pragma once

#include "render/scales.h"
#include "sim/base/camera.h"

#define AS_MAX_PICTURE_SIDE 16384
#define AS_MAX_PICKS 256

// Pixels are 0xffRRGGBB in sRGB, rows top first. They last until the renderer's next call.
typedef struct AsPicture {
    uint32_t *pixels;
    int width, height;
} AsPicture;

// Where a can would paint, drawn on the surface.
typedef struct AsRing {
    bool shown;
    AsVector center, normal;
    double radius;
    AsColor color;
} AsRing;

// The one steered can that is drawn. It never hides the ring's place, even if the ring is not
// shown.
typedef struct AsHand {
    bool shown;
    int can;
    AsVector position, direction; // of the nozzle
} AsHand;

// All zero is the plain picture.
typedef struct AsViewStyle {
    bool heat_map;      // paper and parts show the film's thickness instead of its colour
    double heat_max_um; // the thickness at the top of the scale
    AsMistColoring coloring;
    AsAirView air;
    bool hides_cans;
    bool parts_at_rest; // and not where their motion has taken them
    bool plays_take;    // only cans that spray are shown, and as if in the hand
    AsRing ring;
    AsHand hand;
} AsViewStyle;

// What a pixel shows.
typedef struct AsPick {
    AsVector point, normal;
    AsVector approach; // where a can may stand: the normal, or nearer the camera if that is blocked
    bool hit;          // false where the pixel looks past everything; the rest is then zero
    bool on_paper, on_part;
    int column, row; // the texel, when on the paper
    int part;        // these three when on a part
    double film_um;
    AsColor color;
} AsPick;

// Evenly spaced places on the picture. The last is (x, y), in pixels from the top left corner.
typedef struct AsPickLine {
    double x, y, step_x, step_y;
    int count;    // 1 to AS_MAX_PICKS
    double reach; // how far each approach must be clear
} AsPickLine;
