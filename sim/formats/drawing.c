#include "sim/formats/drawing.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#include <math.h>

Point point_between(Point from, Point to, double share) {
    return (Point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

Point transform_point(Transform transform, Point point) {
    return (Point){transform.a * point.x + transform.c * point.y + transform.e,
                   transform.b * point.x + transform.d * point.y + transform.f};
}

Transform transform_shift(Point by) {
    return (Transform){1, 0, 0, 1, by.x, by.y};
}

Transform transform_chain(Transform outer, Transform inner) {
    const Point origin = transform_point(outer, (Point){inner.e, inner.f});
    return (Transform){outer.a * inner.a + outer.c * inner.b,
                       outer.b * inner.a + outer.d * inner.b,
                       outer.a * inner.c + outer.c * inner.d,
                       outer.b * inner.c + outer.d * inner.d,
                       origin.x,
                       origin.y};
}

Point curve_blossom(const Curve *curve, double r, double s, double t) {
    const Point *p = curve->points;
    const Point middle = point_between(p[1], p[2], r);
    return point_between(point_between(point_between(p[0], p[1], r), middle, s),
                         point_between(middle, point_between(p[2], p[3], r), s), t);
}

Point curve_point(const Curve *curve, double t) {
    return curve_blossom(curve, t, t, t);
}

static double bend(const Point *p) {
    return hypot(p[0].x - 2 * p[1].x + p[2].x, p[0].y - 2 * p[1].y + p[2].y);
}

// Wang's bound.
double curve_steps(const Curve *curve, double tolerance) {
    const double most_bend = fmax(bend(curve->points), bend(curve->points + 1));
    return fmax(1, ceil(sqrt(0.75 * most_bend / tolerance)));
}

static void include_point(Box *box, Point point) {
    box->low = (Point){fmin(box->low.x, point.x), fmin(box->low.y, point.y)};
    box->high = (Point){fmax(box->high.x, point.x), fmax(box->high.y, point.y)};
}

// Where one coordinate turns back: the roots of its derivative, a t^2 + 2 b t + c.
static void include_turns(Box *box, const Curve *curve, double p0, double p1, double p2,
                          double p3) {
    const double a = p3 - p0 + 3 * (p1 - p2), b = p0 - 2 * p1 + p2, c = p1 - p0;
    const double q = -(b + copysign(sqrt(fmax(b * b - a * c, 0)), b));
    const double roots[] = {a != 0 ? q / a : 0, q != 0 ? c / q : 0};
    for (int i = 0; i < 2; i++) {
        if (roots[i] > 0 && roots[i] < 1) {
            include_point(box, curve_point(curve, roots[i]));
        }
    }
}

Box drawing_bounds(const Drawing *drawing, size_t first, size_t end) {
    Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = first; i < end; i++) {
        const Curve *curve = &drawing->curves[i];
        const Point *p = curve->points;
        include_point(&box, p[0]);
        include_point(&box, p[3]);
        include_turns(&box, curve, p[0].x, p[1].x, p[2].x, p[3].x);
        include_turns(&box, curve, p[0].y, p[1].y, p[2].y, p[3].y);
    }
    return box;
}

bool drawing_add(Drawing *drawing, Curve curve, AsError *error) {
    if (drawing->count == MAX_DRAWING_CURVES) {
        return as_fail(error, AS_BAD_INPUT, "the drawing is over the limit of %d lines and curves",
                       MAX_DRAWING_CURVES);
    }
    if (!AS_MAKE_ROOM(drawing->curves, drawing->capacity, drawing->count + 1)) {
        return as_fail(error, AS_BAD_INPUT, "the drawing does not fit in memory");
    }
    drawing->curves[drawing->count++] = curve;
    return true;
}
