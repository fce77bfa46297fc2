// Draws a simulation into a picture, on the back end that holds it. Needs no display.
#pragma once

#include "render/scales.h"

#define AS_MAX_PICTURE_SIDE 16384
#define AS_MAX_PICKS 256

typedef struct AsRenderer AsRenderer;

typedef struct AsCamera {
    AsVector position, target;
    double fov_deg; // vertical
} AsCamera;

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
    bool hides_cans;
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
    int part;        // these two when on a part
    double film_um;
} AsPick;

// Evenly spaced places on the picture. The last is (x, y), in pixels from the top left corner.
typedef struct AsPickLine {
    double x, y, step_x, step_y;
    int count;    // 1 to AS_MAX_PICKS
    double reach; // how far each approach must be clear
} AsPickLine;

// A camera that shows the paper, the parts and everywhere that the cans go.
AsCamera as_camera_framing(const AsSimDef *def, double fov_deg, double aspect);

// A camera straight in front of the paper, which with the parts fills the picture.
AsCamera as_camera_face_on(const AsSimDef *def, double fov_deg, double aspect);

// Looks through any parts. `x` and `y` are pixels from the top left corner of a picture of `width`
// by `height`.
AsPick as_camera_pick(const AsCamera *camera, const AsSim *sim, int width, int height, double x,
                      double y);

// These move the camera about its target. It stops at the wall, and at useful distances.
void as_camera_orbit(AsCamera *camera, const AsSim *sim, double right_deg, double up_deg);
void as_camera_zoom(AsCamera *camera, const AsSim *sim, double factor); // above 1 is closer

// Destroy the renderer before its simulation.
AsRenderer *as_renderer_create(AsSim *sim, int width, int height, AsError *error);
void as_renderer_destroy(AsRenderer *renderer); // takes NULL
// On failure the old size stands.
bool as_renderer_resize(AsRenderer *renderer, int width, int height, AsError *error);

// Cheap enough for every frame. On failure, for want of memory, the old style stands.
bool as_renderer_set_style(AsRenderer *renderer, const AsViewStyle *style, AsError *error);
// Call after as_sim_update. On failure, for want of memory, the mist has fewer colours than it
// might.
bool as_renderer_refresh(AsRenderer *renderer, AsError *error);

// Steps the simulation and draws the result, in one pass over the particles.
bool as_renderer_step(AsRenderer *renderer, const AsCamera *camera, AsError *error);
bool as_renderer_draw(AsRenderer *renderer, const AsCamera *camera, AsError *error);
AsPicture as_renderer_picture(const AsRenderer *renderer);

// What the camera shows along a line, parts included. It need not have been drawn.
bool as_renderer_pick(AsRenderer *renderer, const AsCamera *camera, const AsPickLine *line,
                      AsPick *picks, AsError *error);

// The film in `per_part` cells from all over each part, one part after another.
bool as_sample_parts_film(AsSim *sim, int per_part, float *film_um, AsError *error);
