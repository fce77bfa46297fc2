#include "app/report/spec/path_lines.h"

#include "app/report/html.h"
#include "sim/base/error.h"
#include "sim/def/motion.h"
#include "sim/formats/color_text.h"

#include <stdlib.h>

#define OPACITY 0.55 // on a surface

// A line is a row of dots. Paths with more than this fill the picture many times over, and get
// their dots further apart.
#define MOST_DOTS 4e6

// A straight leg is a curve to a part that moves.
#define PIECES_A_SECOND 60
#define PIECES_A_TURN 48
#define MOST_PIECES 1e5 // of a can's path, besides one for each leg

// In pixels.
#define DOT_SPACING 0.7
#define DASH 7
#define START_RADIUS 8
#define START_RIM 2.5

// Where lines cross, the later one of these wins.
typedef enum Ink {
    INK_NONE,
    INK_OFF,
    INK_ON
} Ink;

static const AsColor inks[] = {[INK_OFF] = {0x9c, 0x27, 0xb0}, [INK_ON] = {0x10, 0x14, 0x1c}};
static const AsColor white = {255, 255, 255};

// A straight piece of a path. A can that stands still has one, without a length.
typedef struct Leg {
    AsVector from, to, aim;
    double seconds;
    bool sprays, is_first;
} Leg;

typedef void LegVisitor(void *context, const Leg *leg);

typedef struct Pen {
    Sketch *sketch;
    uint8_t *inks;                    // for each pixel
    double spacing, length, next_dot; // in pixels along the paths
} Pen;

static AsVector position_at(const AsPathRow *row, double time_s) {
    const double share = (time_s - row->time_s) / (row[1].time_s - row->time_s);
    return as_vector_mix(row->position, 1 - share, row[1].position, share);
}

static void visit_as_ridden(const AsPartDef *rider, Leg leg, double begin_s, double most_a_second,
                            LegVisitor *visit, void *context) {
    const double wanted = fmax(PIECES_A_SECOND, PIECES_A_TURN * fabs(rider->spin_rpm) / 60);
    const int pieces = 1 + (int)(leg.seconds * fmin(wanted, most_a_second));
    AsPartPose pose = as_part_pose(rider, begin_s);
    Leg piece = {
        .to = as_unposed(&pose, leg.from), .seconds = leg.seconds / pieces, .sprays = leg.sprays};
    for (int i = 1; i <= pieces; i++) {
        const double share = (double)i / pieces;
        pose = as_part_pose(rider, begin_s + share * leg.seconds);
        piece.from = piece.to;
        piece.to = as_unposed(&pose, as_vector_mix(leg.from, 1 - share, leg.to, share));
        piece.aim = as_unposed(&(AsPartPose){.x = pose.x, .y = pose.y, .z = pose.z}, leg.aim);
        piece.is_first = leg.is_first && i == 1;
        visit(context, &piece);
    }
}

static void visit_can(const Paths *paths, int can, LegVisitor *visit, void *context) {
    const Result *result = paths->result;
    const AsCanDef *def = &result->scene->def.cans[can];
    const TimeSpan span = can_working_time(result->scene, result->sim, can);
    const AsPathRow still[] = {{span.begin_s, def->position, def->direction, true},
                               {span.end_s, def->position, def->direction, true}};
    const AsPathRow *row = def->path_rows > 0 ? def->path : still;
    const AsPathRow *last = row + (def->path_rows > 0 ? def->path_rows - 1 : 1);
    const double *flows = def->path_rows > 0 ? def->path_flow_g_s : NULL;
    bool is_first = true;
    for (; row < last && row->time_s < span.end_s && span.begin_s < span.end_s; row++) {
        if (row[1].time_s > span.begin_s) {
            const bool is_early = row->time_s < span.begin_s;
            const bool is_late = row[1].time_s > span.end_s;
            const bool has_flow = !flows || flows[row - def->path] > 0;
            const double begin_s = fmax(row->time_s, span.begin_s);
            const double seconds = fmin(row[1].time_s, span.end_s) - begin_s;
            const Leg leg = {is_early ? position_at(row, span.begin_s) : row->position,
                             is_late ? position_at(row, span.end_s) : row[1].position,
                             row->direction,
                             seconds,
                             row->trigger && has_flow && seconds > 0,
                             is_first};
            if (paths->rider && as_part_moves(paths->rider)) {
                visit_as_ridden(paths->rider, leg, begin_s,
                                MOST_PIECES / (span.end_s - span.begin_s), visit, context);
            } else {
                visit(context, &leg);
            }
            is_first = false;
        }
    }
}

static void visit_legs(const Paths *paths, LegVisitor *visit, void *context) {
    for (int can = 0; can < paths->result->scene->def.can_count; can++) {
        visit_can(paths, can, visit, context);
    }
}

bool paths_exist(const Paths *paths) {
    return paths->result->job.cycle_s > 0;
}

typedef struct Aims {
    AsVector sum;
    double seconds;
} Aims;

static void add_aim(void *context, const Leg *leg) {
    Aims *aims = context;
    if (leg->sprays) {
        aims->sum = as_vector_mix(aims->sum, 1, as_vector_unit(leg->aim, leg->aim), leg->seconds);
        aims->seconds += leg->seconds;
    }
}

AsVector paths_mean_aim(const Paths *paths) {
    Aims aims = {0};
    visit_legs(paths, add_aim, &aims);
    return as_vector_mix(aims.sum, aims.seconds > 0 ? 1 / aims.seconds : 0, aims.sum, 0);
}

static void frame_leg(void *context, const Leg *leg) {
    if (leg->is_first) {
        framing_add(context, leg->from);
    }
    framing_add(context, leg->to);
}

void paths_frame(const Paths *paths, Framing *framing) {
    visit_legs(paths, frame_leg, framing);
}

static double length_in_picture(AsVector from, AsVector to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

static void measure_leg(void *context, const Leg *leg) {
    Pen *pen = context;
    pen->length +=
        length_in_picture(sketch_place(pen->sketch, leg->from), sketch_place(pen->sketch, leg->to));
}

// Of two by two pixels.
static void put_dot(const Pen *pen, AsVector place, Ink ink) {
    for (int i = 0; i < 4; i++) {
        const AsVector at = {place.x + (i & 1 ? 0.5 : -0.5), place.y + (i & 2 ? 0.5 : -0.5),
                             place.z};
        const int pixel = sketch_pixel(pen->sketch, at);
        if (pixel >= 0 && pen->inks[pixel] < ink && sketch_shows(pen->sketch, at)) {
            pen->inks[pixel] = (uint8_t)ink;
        }
    }
}

static void draw_leg(void *context, const Leg *leg) {
    Pen *pen = context;
    const AsVector from = sketch_place(pen->sketch, leg->from);
    const AsVector to = sketch_place(pen->sketch, leg->to);
    const double length = length_in_picture(from, to);
    while (pen->next_dot < pen->length + length) {
        const double share = (pen->next_dot - pen->length) / length;
        if (leg->sprays || (uint64_t)(pen->next_dot / DASH) % 2 == 0) {
            put_dot(pen, as_vector_mix(from, 1 - share, to, share), leg->sprays ? INK_ON : INK_OFF);
        }
        pen->next_dot += pen->spacing;
    }
    pen->length += length;
}

// A disc with a white rim, or only a ring if it is behind something.
static void mark_start(void *context, const Leg *leg) {
    if (!leg->is_first) {
        return;
    }
    Sketch *sketch = context;
    const AsVector start = sketch_place(sketch, leg->from);
    const double hole = sketch_shows(sketch, start) ? 0 : START_RADIUS - START_RIM;
    const int reach = (int)(START_RADIUS + START_RIM) + 1;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            const int pixel = sketch_pixel(sketch, (AsVector){start.x + x, start.y + y, 0});
            const double radius = hypot(x, y);
            if (pixel >= 0 && radius >= hole && radius < START_RADIUS + START_RIM) {
                sketch_tint(sketch, pixel, radius < START_RADIUS ? inks[INK_ON] : white, 1);
            }
        }
    }
}

bool paths_draw(const Paths *paths, Sketch *sketch, AsError *error) {
    const int count = sketch->picture.width * sketch->picture.height;
    Pen pen = {.sketch = sketch, .inks = calloc((size_t)count, 1)};
    if (!pen.inks) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    visit_legs(paths, measure_leg, &pen);
    pen.spacing = fmax(DOT_SPACING, pen.length / MOST_DOTS);
    pen.length = 0;
    visit_legs(paths, draw_leg, &pen);
    for (int pixel = 0; pixel < count; pixel++) {
        if (pen.inks[pixel] != INK_NONE) {
            sketch_tint(sketch, pixel, inks[pen.inks[pixel]],
                        isinf(sketch->heights[pixel]) ? 0.75 : OPACITY);
        }
    }
    free(pen.inks);
    visit_legs(paths, mark_start, sketch);
    return true;
}

void paths_write_key(FILE *page) {
    const ColorText on = color_to_text(inks[INK_ON]), off = color_to_text(inks[INK_OFF]);
    static const char entry[] = "<span><svg viewBox=\"0 0 20 12\" stroke=\"%s\" fill=\"%s\" "
                                "stroke-width=\"2\"><%s/></svg>%s</span>\n";
    static const char disc[] = "circle cx=\"10\" cy=\"6\" r=\"4.5\"";
    html_begin_box(page, "key");
    (void)fprintf(page, entry, on.text, "none", "path d=\"M0 6h20\"", "trigger on");
    (void)fprintf(page, entry, off.text, "none", "path d=\"M0 6h5m2.5 0h5m2.5 0h5\"",
                  "trigger off");
    (void)fprintf(page, entry, on.text, on.text, disc, "start");
    (void)fprintf(page, entry, on.text, "none", disc, "start, if it is hidden");
    html_end_box(page);
}
