#include "app/report/spec/sketch.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define GROUND 0xffffffffU
#define DARKEST 0.72 // of a colour, edge-on to the light; any darker, and colours get mistaken

// In pixels.
#define MARGIN 12
#define OVERLAP 0.01   // of neighbouring pieces, so that rounding leaves no holes between them
#define MESH_SUNK 0.25 // below the pieces that lie on it
#define SLACK 2        // by which a slope may rise within a pixel, and so seem to hide itself
#define LEAST_STEP 4   // in height, for an edge

Framing framing_along(AsBasis basis) {
    return (Framing){basis, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

Framing framing_from(AsVector towards_viewer) {
    const AsVector right = as_vector_unit(as_vector_cross(as_axis(1), towards_viewer), as_axis(0));
    return framing_along(
        (AsBasis){.x = right, .y = as_vector_cross(towards_viewer, right), .z = towards_viewer});
}

void framing_add(Framing *framing, AsVector point) {
    const AsVector at = as_point_in(&framing->basis, point);
    framing->low = as_vector_min(framing->low, at);
    framing->high = as_vector_max(framing->high, at);
}

static AsVector mesh_corner(const AsPartDef *mesh, size_t corner) {
    const float *vertex = mesh->vertices + 3 * (size_t)mesh->triangles[corner];
    return as_vector_mix(mesh->position, 1, (AsVector){vertex[0], vertex[1], vertex[2]}, 1);
}

void framing_add_mesh(Framing *framing, const AsPartDef *mesh) {
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        framing_add(framing, mesh_corner(mesh, corner));
    }
}

bool sketch_create(Sketch *sketch, const Framing *framing, int width, int height, AsError *error) {
    const size_t count = (size_t)width * (size_t)height;
    const AsVector size = as_vector_sub(framing->high, framing->low);
    const AsVector middle = as_vector_mix(framing->low, 0.5, framing->high, 0.5);
    *sketch = (Sketch){.picture = {malloc(count * sizeof(uint32_t)), width, height},
                       .heights = malloc(count * sizeof(float)),
                       .basis = framing->basis,
                       .pixels_per_metre = 1 / fmax(fmax(size.x / (width - 2 * MARGIN), 1e-9),
                                                    size.y / (height - 2 * MARGIN)),
                       .ceiling = INFINITY};
    AsBasis *basis = &sketch->basis;
    basis->origin = as_vector_mix(as_vector_mix(basis->origin, 1, basis->x, middle.x), 1,
                                  as_vector_mix(basis->y, middle.y, basis->z, middle.z), 1);
    if (!sketch->picture.pixels || !sketch->heights) {
        return as_fail(error, AS_FAILED, "no memory for a picture of %d by %d", width, height);
    }
    for (size_t i = 0; i < count; i++) {
        sketch->picture.pixels[i] = GROUND;
        sketch->heights[i] = -INFINITY;
    }
    return true;
}

void sketch_destroy(Sketch *sketch) {
    free(sketch->picture.pixels);
    free(sketch->heights);
}

AsVector sketch_place(const Sketch *sketch, AsVector point) {
    const AsVector at = as_point_in(&sketch->basis, point);
    const double scale = sketch->pixels_per_metre;
    return (AsVector){sketch->picture.width / 2.0 + scale * at.x,
                      sketch->picture.height / 2.0 - scale * at.y, scale * at.z};
}

int sketch_pixel(const Sketch *sketch, AsVector place) {
    const AsPicture picture = sketch->picture;
    return place.x >= 0 && place.x < picture.width && place.y >= 0 && place.y < picture.height
               ? (int)place.y * picture.width + (int)place.x
               : -1;
}

bool sketch_shows(const Sketch *sketch, AsVector place) {
    const int pixel = sketch_pixel(sketch, place);
    return pixel >= 0 && place.z <= sketch->ceiling && place.z + SLACK >= sketch->heights[pixel];
}

// The first pixel whose middle lies beyond this place, from 0 to `count`.
static int pixel_after(double place, int count) {
    if (place < count) {
        return place > 0 ? (int)(place + 0.5) : 0;
    }
    return count;
}

static void fill_row(Sketch *sketch, const AsVector *places, int count, int row, uint32_t color) {
    const double y = row + 0.5;
    AsVector left = {.x = INFINITY}, right = {.x = -INFINITY};
    for (int i = 0, before = count - 1; i < count; before = i++) {
        const AsVector from = places[before], to = places[i];
        if ((from.y < y) != (to.y < y) || (from.y > y) != (to.y > y)) {
            const AsVector crossing =
                as_vector_mix(from, 1, as_vector_sub(to, from), (y - from.y) / (to.y - from.y));
            left = crossing.x < left.x ? crossing : left;
            right = crossing.x > right.x ? crossing : right;
        }
    }
    const int width = sketch->picture.width, end = pixel_after(right.x + OVERLAP, width);
    const double slope = (right.z - left.z) / (right.x - left.x + 2 * OVERLAP);
    for (int x = pixel_after(left.x - OVERLAP, width); x < end; x++) {
        const double height = left.z + slope * (x + 0.5 - left.x + OVERLAP);
        const int pixel = row * width + x;
        if (height > sketch->heights[pixel] && height <= sketch->ceiling) {
            sketch->heights[pixel] = (float)height;
            sketch->picture.pixels[pixel] = color;
        }
    }
}

static void fill(Sketch *sketch, const AsVector *corners, int count, double sunk, uint32_t color) {
    AsVector places[4];
    double top = INFINITY, bottom = -INFINITY;
    for (int i = 0; i < count; i++) {
        places[i] = sketch_place(sketch, corners[i]);
        places[i].z -= sunk;
        top = places[i].y < top ? places[i].y : top;
        bottom = places[i].y > bottom ? places[i].y : bottom;
    }
    const int end = pixel_after(bottom, sketch->picture.height);
    for (int row = pixel_after(top, sketch->picture.height); row < end; row++) {
        fill_row(sketch, places, count, row, color);
    }
}

static uint32_t pixel_of(double red, double green, double blue) {
    return 0xff000000U | (uint32_t)(red + 0.5) << 16 | (uint32_t)(green + 0.5) << 8 |
           (uint32_t)(blue + 0.5);
}

// The light stands above the viewer's left shoulder. What faces the viewer has its full colour.
static uint32_t lit(const Sketch *sketch, AsColor color, AsVector normal) {
    const double facing =
        as_vector_dot(as_direction_in(&sketch->basis, normal), (AsVector){-0.3, 0.45, 1});
    const double light = DARKEST + (1 - DARKEST) * as_min(as_max((float)facing, 0), 1);
    return pixel_of(light * color.r, light * color.g, light * color.b);
}

void sketch_piece(Sketch *sketch, const AsVector *corners, int count, AsVector normal,
                  AsColor color) {
    if (as_vector_dot(normal, sketch->basis.z) > 0) {
        fill(sketch, corners, count, 0, lit(sketch, color, normal));
    }
}

void sketch_mesh(Sketch *sketch, const AsPartDef *mesh, AsColor color, bool is_lit) {
    for (size_t first = 0; first < 3 * mesh->triangle_count; first += 3) {
        const AsVector corners[] = {mesh_corner(mesh, first), mesh_corner(mesh, first + 1),
                                    mesh_corner(mesh, first + 2)};
        AsVector normal = sketch->basis.z;
        if (is_lit) {
            const AsVector front = as_vector_cross(as_vector_sub(corners[1], corners[0]),
                                                   as_vector_sub(corners[2], corners[0]));
            normal = as_vector_unit(as_vector_mix(front, as_vector_dot(front, normal), front, 0),
                                    normal);
        }
        fill(sketch, corners, 3, MESH_SUNK, lit(sketch, color, normal));
    }
}

void sketch_tint(Sketch *sketch, int pixel, AsColor color, double opacity) {
    const uint32_t old = sketch->picture.pixels[pixel];
    const double kept = 1 - opacity;
    sketch->picture.pixels[pixel] = pixel_of(kept * (old >> 16 & 0xff) + opacity * color.r,
                                             kept * (old >> 8 & 0xff) + opacity * color.g,
                                             kept * (old & 0xff) + opacity * color.b);
}

// A slope, however steep, lies midway between its neighbours. The top of a step lies above that.
void sketch_outline(Sketch *sketch) {
    const int width = sketch->picture.width;
    for (int pixel = width; pixel < width * (sketch->picture.height - 1); pixel++) {
        const float *at = &sketch->heights[pixel];
        if (2 * at[0] - at[-1] - at[1] > LEAST_STEP ||
            2 * at[0] - at[-width] - at[width] > LEAST_STEP) {
            sketch_tint(sketch, pixel, (AsColor){0}, 0.5);
        }
    }
}
