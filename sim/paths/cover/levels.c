#include "sim/paths/cover/levels.h"

#include <stdlib.h>

#define MOST_BEND_RAD 0.8 // of the surface from one pass to the next, however small it is

// A slab of the face between two levels. Sums are weighted by area.
typedef struct Slab {
    double area, inner_area;
    double stretch; // surface crossed for each metre of the axis
    double slope;   // radians between the surface and the axis
    double width;   // along the surface, in spacings
} Slab;

typedef struct Slabs {
    Slab *at;
    size_t count;
    double low, thickness;
    double width; // of all
} Slabs;

static void measure(const Face *face, double spacing, Slabs *slabs) {
    for (const FaceSpot *at = face->spots; at < face->spots + face->count; at++) {
        Slab *slab = &slabs->at[(size_t)((at->level - slabs->low) / slabs->thickness)];
        const double slope = asin(as_vector_dot(at->spot.normal, face->axis));
        slab->area += at->spot.area;
        slab->inner_area += at->is_inner ? at->spot.area : 0;
        slab->stretch += at->spot.area / cos(slope);
        slab->slope += at->spot.area * slope;
    }
    double slope_before = slabs->at[0].slope / slabs->at[0].area;
    for (Slab *slab = slabs->at; slab < slabs->at + slabs->count; slab++) {
        const double stretch = slab->area > 0 ? slab->stretch / slab->area : 1;
        const double slope = slab->area > 0 ? slab->slope / slab->area : slope_before;
        slab->width =
            fmax(slabs->thickness * stretch / spacing, fabs(slope - slope_before) / MOST_BEND_RAD);
        slabs->width += slab->width;
        slope_before = slope;
    }
}

// So many spacings from the low end; the slabs at the ends go on for ever.
static double level_at(const Slabs *slabs, double spacings) {
    size_t slab = 0;
    for (; slab + 1 < slabs->count && spacings > slabs->at[slab].width; slab++) {
        spacings -= slabs->at[slab].width;
    }
    return slabs->low + slabs->thickness * ((double)slab + spacings / slabs->at[slab].width);
}

static bool ends_openly(const Slab *slab) {
    return slab->inner_area <= slab->area / 2;
}

// Where another face takes over, the last pass is half a spacing inside.
static bool visit_evenly(const Slabs *slabs, double overrun, LevelVisitor *visit, void *context) {
    const bool is_low_open = ends_openly(slabs->at);
    const bool is_high_open = ends_openly(&slabs->at[slabs->count - 1]);
    const double width = slabs->width;
    const double gap = is_low_open || is_high_open ? 1 : width / fmax(round(width), 1);
    double through = fmod(width, 1) / 2; // one of the passes goes
    if (!is_low_open || !is_high_open) {
        const double inset = fmin(gap, width) / 2;
        through = is_low_open ? width - inset : inset;
    }
    const int first = (int)ceil(((is_low_open ? -overrun : 0) - through) / gap);
    const int last = (int)floor((width + (is_high_open ? overrun : 0) - through) / gap);
    bool ok = true;
    for (int pass = first; ok && pass <= last; pass++) {
        ok = visit(context, level_at(slabs, through + pass * gap));
    }
    return ok;
}

bool levels_visit(const Face *face, const Layout *layout, LevelVisitor *visit, void *context) {
    const double low = face->spots[0].level - face->pitch / 2;
    const double extent = face->spots[face->count - 1].level + face->pitch / 2 - low;
    const size_t count = (size_t)fmax(extent / (2 * face->pitch), 1);
    Slabs slabs = {calloc(count, sizeof(Slab)), count, low, extent / (double)count, 0};
    if (!slabs.at) {
        return false;
    }
    measure(face, layout->spacing, &slabs);
    const bool ok = visit_evenly(&slabs, layout->wide / 2 / layout->spacing, visit, context);
    free(slabs.at);
    return ok;
}
