#include "sim/paths/tracing.h"

#include "sim/base/error.h"
#include "sim/def/paper_basis.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// Shares of the paper's shorter side.
#define MARGIN 0.1
#define TOLERANCE 5e-5

typedef struct Tracer {
    AsBasis basis; // the paper's, moved out to the nozzle
    Point middle;  // of what is fitted
    double scale;  // metres to a unit of the drawing
    double tolerance, widest_dot, speed, time_s;
    AsPathRow *rows;
    size_t count;
} Tracer;

static bool starts_stroke(const Drawing *drawing, size_t index) {
    if (index == 0) {
        return true;
    }
    const Point from = drawing->curves[index - 1].points[3], to = drawing->curves[index].points[0];
    return from.x != to.x || from.y != to.y;
}

static size_t steps_for(const Tracer *tracer, const Curve *curve) {
    return (size_t)fmin(curve_steps(curve, tracer->tolerance / tracer->scale), AS_MAX_PATH_ROWS);
}

// Long enough to leave a dot as dark as a line: the time it takes to cross the dot or the spray.
static double dot_time_s(const Tracer *tracer, const Curve *dot, double spray_width) {
    return dot->dot_width > 0
               ? fmax(fmin(tracer->scale * dot->dot_width, tracer->widest_dot), spray_width) /
                     tracer->speed
               : 0;
}

static void move_to(Tracer *tracer, Point point, bool is_spraying) {
    const AsBasis *basis = &tracer->basis;
    const AsVector offset = as_vector_mix(basis->x, tracer->scale * (point.x - tracer->middle.x),
                                          basis->y, tracer->scale * (tracer->middle.y - point.y));
    const AsVector position = as_vector_mix(basis->origin, 1, offset, 1);
    if (tracer->count > 0) {
        AsPathRow *last = &tracer->rows[tracer->count - 1];
        last->trigger = is_spraying;
        tracer->time_s += as_vector_length(as_vector_sub(position, last->position)) / tracer->speed;
    }
    tracer->rows[tracer->count++] =
        (AsPathRow){tracer->time_s, position, as_vector_sub((AsVector){0}, basis->z), false};
}

static Tracer fit_to_paper(const Drawing *drawing, const Tracing *tracing,
                           const AsPaperDef *paper) {
    const bool has_page = drawing->page.high.x > drawing->page.low.x;
    const Box bounds = drawing_bounds(drawing, 0, drawing->count);
    const bool is_one_dot = bounds.low.x == bounds.high.x && bounds.low.y == bounds.high.y;
    const Box box = (tracing->fit == FIT_PAGE || is_one_dot) && has_page ? drawing->page : bounds;
    const double shorter = fmin(paper->width, paper->height);
    Tracer tracer = {
        .basis = as_paper_basis(paper),
        .middle = point_between(box.low, box.high, 0.5),
        .scale = 1 / fmax((box.high.x - box.low.x) / (paper->width - 2 * MARGIN * shorter),
                          (box.high.y - box.low.y) / (paper->height - 2 * MARGIN * shorter)),
        .tolerance = TOLERANCE * shorter,
        .widest_dot = MARGIN * shorter,
        .speed = tracing->speed};
    tracer.basis.origin = as_vector_mix(paper->center, 1, tracer.basis.z, tracing->standoff);
    return tracer;
}

bool trace_drawing(const Drawing *drawing, const Tracing *tracing, const AsPaperDef *paper,
                   AsCanDef *can, AsError *error) {
    Tracer tracer = fit_to_paper(drawing, tracing, paper);
    const double rounding = fmax(hypot(tracer.middle.x, tracer.middle.y), 1e-100) * DBL_EPSILON;
    if (!(tracer.scale * rounding < tracer.tolerance)) {
        return as_fail(error, AS_BAD_INPUT, "the drawing is too small to enlarge");
    }
    size_t rows = 1;
    for (size_t i = 0; i < drawing->count; i++) {
        rows += (i > 0 && starts_stroke(drawing, i)) + steps_for(&tracer, &drawing->curves[i]);
    }
    if (rows > AS_MAX_PATH_ROWS) {
        return as_fail(error, AS_BAD_INPUT, "tracing it is over the limit of %d million rows",
                       AS_MAX_PATH_ROWS / 1000000);
    }
    tracer.rows = malloc(rows * sizeof *tracer.rows);
    if (!tracer.rows) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    tracer.time_s = can->start_s;
    const double spray_width = tracing->standoff * tan(fmin(can->cone_deg, 90) * M_PI / 360);
    for (size_t i = 0; i < drawing->count; i++) {
        const Curve *curve = &drawing->curves[i];
        if (starts_stroke(drawing, i)) {
            move_to(&tracer, curve->points[0], false);
        }
        tracer.time_s += dot_time_s(&tracer, curve, spray_width);
        const size_t steps = steps_for(&tracer, curve);
        for (size_t step = 1; step <= steps; step++) {
            move_to(&tracer, curve_point(curve, (double)step / (double)steps), true);
        }
    }
    can->path = tracer.rows;
    can->path_rows = tracer.count;
    return true;
}
