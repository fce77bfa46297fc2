// A curve is split wherever it crosses a border, and each piece is kept or dropped by its middle.
#include "sim/formats/svg/clip.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#include <math.h>

#define FLATNESS 2e-5 // of a shape's size
#define SLACK 1e-3    // of the same: saved files round a shape and the frame that fits it apart
#define MOST_WORK 1e9 // edges looked at

static double size_of(Box box) {
    return fmax(fmax(box.high.x - box.low.x, box.high.y - box.low.y), 1e-100);
}

static bool add_edge(Clip *clip, Edge edge, AsError *error) {
    if (clip->edge_count == (size_t)4 * MAX_DRAWING_CURVES ||
        !AS_MAKE_ROOM(clip->edges, clip->edge_room, clip->edge_count + 1)) {
        return as_fail(error, AS_BAD_INPUT, "a clip is over the limit of 4 million edges");
    }
    clip->edges[clip->edge_count++] = edge;
    return true;
}

bool clip_add_shape(Clip *clip, const Drawing *drawing, size_t first, bool is_even_odd,
                    AsError *error) {
    const double tolerance = FLATNESS * size_of(drawing_bounds(drawing, first, drawing->count));
    bool ok = true;
    for (size_t i = first; ok && i < drawing->count; i++) {
        const Curve *curve = &drawing->curves[i];
        const int steps = (int)curve_steps(curve, tolerance);
        ok = drawing_add(&clip->outline, *curve, error);
        for (int step = 1; ok && step <= steps; step++) {
            const Edge edge = {curve_point(curve, (step - 1.0) / steps),
                               step == steps ? curve->points[3]
                                             : curve_point(curve, (double)step / steps),
                               step == steps && i + 1 == drawing->count, is_even_odd};
            ok = add_edge(clip, edge, error);
        }
    }
    return ok;
}

void clip_free(Clip *clip) {
    free(clip->outline.curves);
    free(clip->edges);
}

static double leftness(Point from, Point to, Point point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static bool is_near(const Edge *edge, Point point, double reach) {
    const Point way = {edge->to.x - edge->from.x, edge->to.y - edge->from.y};
    const double along = ((point.x - edge->from.x) * way.x + (point.y - edge->from.y) * way.y) /
                         (way.x * way.x + way.y * way.y + 1e-300);
    const Point nearest = point_between(edge->from, edge->to,
                                        along < 0   ? 0
                                        : along > 1 ? 1
                                                    : along);
    const Point gap = {nearest.x - point.x, nearest.y - point.y};
    return gap.x * gap.x + gap.y * gap.y <= reach * reach;
}

typedef enum Place {
    OUTSIDE,
    ON_BORDER,
    INSIDE
} Place;

static Place place_of(const Clip *clip, Point point, double slack) {
    Place place = OUTSIDE;
    int winding = 0;
    bool is_on_border = false;
    for (size_t i = 0; i < clip->edge_count; i++) {
        const Edge *edge = &clip->edges[i];
        const bool rises = edge->to.y > point.y;
        if ((edge->from.y > point.y) != rises &&
            (leftness(edge->from, edge->to, point) > 0) == rises) {
            winding += rises ? 1 : -1;
        }
        is_on_border |= is_near(edge, point, slack);
        if (edge->ends_shape) {
            if (!is_on_border && (edge->is_even_odd ? winding % 2 : winding) != 0) {
                return INSIDE;
            }
            place = is_on_border ? ON_BORDER : place;
            winding = 0;
            is_on_border = false;
        }
    }
    return place;
}

// One of several outlines that is being cut by the areas of the others.
typedef struct Cutting {
    const Clipping *clipping;
    const Clip *areas, *own; // the first of the chain; and the one with this outline
    double size;             // of the shape
    Drawing *result;
} Cutting;

// Where borders coincide, only the first in the chain is kept.
static bool is_seen(const Cutting *cutting, Point point) {
    Place needed = INSIDE;
    for (const Clip *clip = cutting->areas; clip; clip = clip->outer) {
        *cutting->clipping->work += clip == cutting->own ? 0 : (double)clip->edge_count;
        if (clip == cutting->own) {
            needed = ON_BORDER;
        } else if (place_of(clip, point, SLACK * cutting->size) < needed) {
            return false;
        }
    }
    return true;
}

// The share of the way from `a` to `b` at which the next border after `share` crosses, or 1.
static double next_crossing(const Cutting *cutting, Point a, Point b, double share) {
    double next = 1;
    for (const Clip *clip = cutting->areas; clip; clip = clip->outer) {
        const size_t count = clip == cutting->own ? 0 : clip->edge_count;
        *cutting->clipping->work += (double)count;
        for (size_t i = 0; i < count; i++) {
            const Edge *edge = &clip->edges[i];
            if (leftness(a, b, edge->from) * leftness(a, b, edge->to) <= 0) {
                const double at_a = leftness(edge->from, edge->to, a);
                const double crossing = at_a / (at_a - leftness(edge->from, edge->to, b));
                next = crossing > share && crossing < next ? crossing : next;
            }
        }
    }
    return next;
}

static bool keep(const Cutting *cutting, const Curve *curve, double a, double b) {
    const Curve piece = {{curve_blossom(curve, a, a, a), curve_blossom(curve, a, a, b),
                          curve_blossom(curve, a, b, b),
                          b == 1 ? curve->points[3] : curve_blossom(curve, b, b, b)},
                         curve->dot_width};
    return a == b || drawing_add(cutting->result, a == 0 && b == 1 ? *curve : piece,
                                 cutting->clipping->error);
}

static bool cut_curve(const Cutting *cutting, const Curve *curve) {
    const int steps = (int)fmin(curve_steps(curve, FLATNESS * cutting->size), 1000);
    double seen_from = 0;
    for (int step = 0; step < steps; step++) {
        const Point a = curve_point(curve, (double)step / steps);
        const Point b = curve_point(curve, (step + 1.0) / steps);
        for (double share = 0; share < 1;) {
            const double next = next_crossing(cutting, a, b, share);
            if (*cutting->clipping->work > MOST_WORK) {
                return as_fail(cutting->clipping->error, AS_BAD_INPUT,
                               "the clips are too intricate; apply them in the editor");
            }
            if (!is_seen(cutting, point_between(a, b, (share + next) / 2))) {
                if (!keep(cutting, curve, seen_from, (step + share) / steps)) {
                    return false;
                }
                seen_from = (step + next) / steps;
            }
            share = next;
        }
    }
    return keep(cutting, curve, seen_from, 1);
}

bool clip_shape(const Clipping *clipping, Drawing *drawing, size_t first) {
    Clip shape = {.outer = clipping->clip};
    Cutting cutting = {clipping, &shape, &shape,
                       size_of(drawing_bounds(drawing, first, drawing->count)), drawing};
    bool ok = clip_add_shape(&shape, drawing, first, clipping->is_even_odd, clipping->error);
    drawing->count = first;
    for (; ok && cutting.own; cutting.own = clipping->is_filled ? cutting.own->outer : NULL) {
        for (size_t i = 0; ok && i < cutting.own->outline.count; i++) {
            ok = cut_curve(&cutting, &cutting.own->outline.curves[i]);
        }
    }
    clip_free(&shape);
    return ok;
}
