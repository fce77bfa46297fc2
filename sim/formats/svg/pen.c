#include "sim/formats/svg/pen.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <math.h>

#define FARTHEST 1e15
#define LONGEST_ARC_PIECE (M_PI / 4) // a cubic then strays by 4e-6 of the radius
#define ROUNDING 1e-9
#define LEAST_AREA 1e-4 // of the square of a line's length

static bool add_curve(Pen *pen, Curve curve) {
    bool moves = false;
    for (int i = 0; i < 4; i++) {
        const Point point = curve.points[i] = transform_point(pen->transform, curve.points[i]);
        if (!(fabs(point.x) <= FARTHEST && fabs(point.y) <= FARTHEST)) {
            return as_fail(pen->error, AS_BAD_INPUT, "a coordinate is over the limit of 1e15");
        }
        moves = moves || point.x != curve.points[0].x || point.y != curve.points[0].y;
    }
    return !moves || drawing_add(pen->drawing, curve, pen->error);
}

void pen_cubic(Pen *pen, Point first_control, Point second_control, Point to) {
    pen->failed =
        pen->failed || !add_curve(pen, (Curve){{pen->at, first_control, second_control, to}, 0});
    pen->at = to;
    pen->is_down = true;
}

void pen_line(Pen *pen, Point to) {
    pen_cubic(pen, point_between(pen->at, to, 1.0 / 3), point_between(pen->at, to, 2.0 / 3), to);
}

void pen_quadratic(Pen *pen, Point control, Point to) {
    pen_cubic(pen, point_between(pen->at, control, 2.0 / 3), point_between(to, control, 2.0 / 3),
              to);
}

// The point that lies `along` the tangent from the unit circle at `angle`.
static Point on_tangent(Transform circle, double angle, double along) {
    return transform_point(
        circle, (Point){cos(angle) - along * sin(angle), sin(angle) + along * cos(angle)});
}

static void follow_circle(Pen *pen, Transform circle, double start, double sweep, Point to) {
    const int pieces = (int)fmax(1, ceil(fabs(sweep) / LONGEST_ARC_PIECE - 1e-6));
    const double step = sweep / pieces, reach = 4.0 / 3 * tan(step / 4);
    for (int i = 1; i <= pieces; i++) {
        const double end = start + i * step;
        pen_cubic(pen, on_tangent(circle, end - step, reach), on_tangent(circle, end, -reach),
                  i == pieces ? to : on_tangent(circle, end, 0));
    }
}

void pen_arc(Pen *pen, Point radii, double tilt_deg, bool is_large, bool is_clockwise, Point to) {
    const double cosine = cos(tilt_deg * (M_PI / 180)), sine = sin(tilt_deg * (M_PI / 180));
    const Point middle = point_between(pen->at, to, 0.5);
    const Point half = {to.x - middle.x, to.y - middle.y};
    double rx = fabs(radii.x), ry = fabs(radii.y);
    if (rx == 0 || ry == 0 || (half.x == 0 && half.y == 0)) {
        pen_line(pen, to);
        return;
    }
    // Half of the chord, where the ellipse is a unit circle.
    const Point chord = {(cosine * half.x + sine * half.y) / rx,
                         (cosine * half.y - sine * half.x) / ry};
    const double length = hypot(chord.x, chord.y);
    rx *= fmax(length, 1);
    ry *= fmax(length, 1);
    const double small_half = asin(fmin(length, 1));
    const double turn = is_clockwise ? 1 : -1;
    const double half_sweep = turn * (is_large ? M_PI - small_half : small_half);
    const double summit = atan2(chord.y, chord.x) - turn * M_PI / 2;
    const Transform ellipse = {cosine * rx, sine * rx, -sine * ry, cosine * ry, middle.x, middle.y};
    const Transform to_center = {
        1, 0, 0, 1, -cos(half_sweep) * cos(summit), -cos(half_sweep) * sin(summit)};
    follow_circle(pen, transform_chain(ellipse, to_center), summit - half_sweep, 2 * half_sweep,
                  to);
}

void pen_rectangle(Pen *pen, Point corner, Point size, Point radii) {
    const double left = corner.x, right = left + size.x, top = corner.y, bottom = top + size.y;
    const double x = radii.x, y = radii.y;
    const Point stops[] = {{right - x, top},    {right, top + y},   {right, bottom - y},
                           {right - x, bottom}, {left + x, bottom}, {left, bottom - y},
                           {left, top + y},     {left + x, top}};
    pen_move(pen, stops[COUNT_OF(stops) - 1]);
    for (int i = 0; i < COUNT_OF(stops); i += 2) {
        pen_line(pen, stops[i]);
        pen_arc(pen, radii, 0, false, true, stops[i + 1]);
    }
}

void pen_move(Pen *pen, Point to) {
    Drawing *drawing = pen->drawing;
    const Point start = transform_point(pen->transform, pen->start);
    double length = 0, swept = 0; // by the control points; the area as seen from the start
    for (size_t i = 3 * pen->first_curve; pen->is_down && i < 3 * drawing->count; i++) {
        const Point a = drawing->curves[i / 3].points[i % 3];
        const Point b = drawing->curves[i / 3].points[i % 3 + 1];
        length += hypot(b.x - a.x, b.y - a.y);
        swept += fabs((a.x - start.x) * (b.y - start.y) - (a.y - start.y) * (b.x - start.x)) / 2;
    }
    const Point end = transform_point(pen->transform, pen->at);
    if (pen->is_down && length < pen->dot_width && !pen->failed) {
        const Point dot = point_between(start, end, 0.5);
        drawing->count = pen->first_curve;
        pen->failed =
            !drawing_add(drawing, (Curve){{dot, dot, dot, dot}, pen->dot_width}, pen->error);
    } else if (pen->fills && swept > LEAST_AREA * length * length &&
               hypot(end.x - start.x, end.y - start.y) > ROUNDING * length) {
        pen_line(pen, pen->start);
    }
    pen->at = pen->start = to;
    pen->first_curve = drawing->count;
    pen->is_down = false;
}
