// A drawing without perspective, made on the host. Flat pieces of any size are filled in any order,
// and each pixel keeps the one that is nearest to the viewer. The renderer cannot serve here: it
// colours each cell by its own film, shows all the parts at once, and cuts none open.
#pragma once

#include "render/types.h"
#include "sim/base/vector.h"

// What a sketch must show, and from where.
typedef struct Framing {
    AsBasis basis;      // x is right, y is up, and z points at the viewer
    AsVector low, high; // in that basis
} Framing;

Framing framing_along(AsBasis basis);
Framing framing_from(AsVector towards_viewer); // a unit vector; the scene's y is up if it can be
void framing_add(Framing *framing, AsVector point);
void framing_add_mesh(Framing *framing, const AsPartDef *mesh);

typedef struct Sketch {
    AsPicture picture;
    float *heights; // of what each pixel shows, towards the viewer, in pixels; -INFINITY is nothing
    AsBasis basis;  // with its origin in the middle of the picture
    double pixels_per_metre;
    double ceiling; // what is higher is cut away
} Sketch;

// Destroy it whether or not this succeeds.
bool sketch_create(Sketch *sketch, const Framing *framing, int width, int height, AsError *error);
void sketch_destroy(Sketch *sketch); // takes a zeroed one

// Pixels right and down from the top left corner, and the height.
AsVector sketch_place(const Sketch *sketch, AsVector point);
// The number of the pixel at a place, or -1 outside the picture.
int sketch_pixel(const Sketch *sketch, AsVector place);
bool sketch_shows(const Sketch *sketch, AsVector place); // it is not cut away, nor behind anything

// A convex piece of 3 or 4 corners, lit by its normal. Its other side is not drawn.
void sketch_piece(Sketch *sketch, const AsVector *corners, int count, AsVector normal,
                  AsColor color);
// Both sides of every triangle, unlit if `is_lit` is false. Pieces on the mesh cover it.
void sketch_mesh(Sketch *sketch, const AsPartDef *mesh, AsColor color, bool is_lit);

void sketch_tint(Sketch *sketch, int pixel, AsColor color, double opacity);
void sketch_outline(Sketch *sketch); // darkens the edges that stand in front of something
