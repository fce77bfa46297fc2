#include "sim/paths/raster.h"

#include "sim/base/error.h"
#include "sim/def/paper_basis.h"

#include <math.h>
#include <stdlib.h>

// So that a rectangle of exactly so many spacings gets a pass on both of its edges.
#define SLACK 1e-9

typedef struct Span {
    double from, to;
} Span;

// Exact at right angles.
static Point heading_of(double angle_deg) {
    const double x = cos(angle_deg * M_PI / 180), y = sin(angle_deg * M_PI / 180);
    return fmod(angle_deg, 90) == 0 ? (Point){round(x), round(y)} : (Point){x, y};
}

// The part of `span` over which start + distance * slope stays within `half` of zero.
static Span clip(Span span, double start, double slope, double half) {
    if (slope == 0) {
        return span;
    }
    const double middle = -start / slope, reach = half / fabs(slope);
    return (Span){fmax(span.from, middle - reach), fmin(span.to, middle + reach)};
}

static AsVector in_scene(const AsBasis *basis, Point start, Point heading, double distance) {
    const AsVector offset = as_vector_mix(basis->x, start.x + distance * heading.x, basis->y,
                                          start.y + distance * heading.y);
    return as_vector_mix(basis->origin, 1, offset, 1);
}

static void place_passes(const Raster *raster, Point half, const AsBasis *basis, AsPathRow *rows,
                         size_t passes) {
    const Point heading = heading_of(raster->angle_deg);
    for (size_t pass = 0; pass < passes; pass++) {
        const double leftwards = ((double)(passes - 1) / 2 - (double)pass) * raster_spacing(raster);
        const Point start = {-heading.y * leftwards, heading.x * leftwards};
        Span span = clip((Span){-INFINITY, INFINITY}, start.x, heading.x, half.x);
        span = clip(span, start.y, heading.y, half.y);
        if (pass % 2 == 1) {
            span = (Span){span.to, span.from};
        }
        rows[2 * pass].position = in_scene(basis, start, heading, span.from);
        rows[2 * pass + 1].position = in_scene(basis, start, heading, span.to);
    }
}

bool raster_plan(const Raster *raster, const Tracing *tracing, const AsPaperDef *paper,
                 AsCanDef *can, AsError *error) {
    const Point half = raster->size[0] > 0 ? (Point){raster->size[0] / 2, raster->size[1] / 2}
                                           : (Point){paper->width / 2, paper->height / 2};
    const Point heading = heading_of(raster->angle_deg);
    const double across = 2 * (fabs(heading.y) * half.x + fabs(heading.x) * half.y);
    const double passes = floor(across / raster_spacing(raster) + SLACK) + 1;
    if (2 * passes > AS_MAX_PATH_ROWS) {
        return as_fail(error, AS_BAD_INPUT, "%.0f passes are over the limit of %d million", passes,
                       AS_MAX_PATH_ROWS / 2000000);
    }
    const size_t count = 2 * (size_t)passes;
    AsPathRow *rows = calloc(count, sizeof *rows);
    double *rolls = calloc(count, sizeof *rolls);
    can->path = rows;
    can->path_roll_deg = rolls;
    if (!rows || !rolls) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    can->path_rows = count;

    AsBasis basis = as_paper_basis(paper);
    basis.origin = as_vector_mix(paper->center, 1, basis.z, tracing->standoff);
    basis.origin = in_scene(&basis, (Point){raster->center[0], raster->center[1]}, heading, 0);
    place_passes(raster, half, &basis, rows, count / 2);
    double time_s = can->start_s;
    for (size_t i = 0; i < count; i++) {
        const AsVector before = rows[i > 0 ? i - 1 : 0].position;
        time_s += as_vector_length(as_vector_sub(rows[i].position, before)) / tracing->speed;
        rows[i].time_s = time_s;
        rows[i].direction = as_vector_sub((AsVector){0}, basis.z);
        rows[i].trigger = i % 2 == 0;
        rolls[i] = raster->angle_deg + can->roll_deg;
    }
    return true;
}
