#include "sim/formats/svg/shapes.h"

#include "sim/io/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define MAX_ARGUMENTS 7

typedef struct PathState {
    Point control; // the last one of the command before
    int previous;  // that command, in upper case
    bool is_relative;
} PathState;

// A letter for each argument: x and y may be relative, n is another number, and f is a flag.
static const char *arguments_of(int command) {
    static const char *const arguments[] = {
        ['M'] = "xy",   ['L'] = "xy",   ['H'] = "x",  ['V'] = "y",       ['C'] = "xyxyxy",
        ['S'] = "xyxy", ['Q'] = "xyxy", ['T'] = "xy", ['A'] = "nnnffxy", ['Z'] = ""};
    return command < COUNT_OF(arguments) ? arguments[command] : NULL;
}

// Returns what was expected in place of a flaw, or NULL.
static const char *scan_arguments(const char **text, const char *kinds, Point origin,
                                  double *numbers) {
    for (int i = 0; kinds[i]; i++) {
        if (kinds[i] == 'f') { // needs no separator after it
            if (svg_peek(text) != '0' && **text != '1') {
                return "an arc's flag, 0 or 1,";
            }
            numbers[i] = *(*text)++ - '0';
        } else if (!svg_scan_number(text, &numbers[i])) {
            return "a number";
        }
        numbers[i] += (kinds[i] == 'x' ? origin.x : 0) + (kinds[i] == 'y' ? origin.y : 0);
    }
    return NULL;
}

// A smooth curve mirrors the last control point, if that was of one of these commands.
static Point mirrored(const PathState *path, const Pen *pen, const char *commands) {
    return strchr(commands, path->previous) ? point_between(path->control, pen->at, 2) : pen->at;
}

static void run_command(int command, const double *n, PathState *path, Pen *pen) {
    const Point first = {n[0], n[1]}, second = {n[2], n[3]};
    switch (command) {
    case 'M':
        pen_move(pen, first);
        break;
    case 'L':
        pen_line(pen, first);
        break;
    case 'H':
        pen_line(pen, (Point){n[0], pen->at.y});
        break;
    case 'V':
        pen_line(pen, (Point){pen->at.x, n[0]});
        break;
    case 'C':
        pen_cubic(pen, first, second, (Point){n[4], n[5]});
        path->control = second;
        break;
    case 'S':
        pen_cubic(pen, mirrored(path, pen, "CS"), first, second);
        path->control = first;
        break;
    case 'Q':
        pen_quadratic(pen, first, second);
        path->control = first;
        break;
    case 'T':
        path->control = mirrored(path, pen, "QT");
        pen_quadratic(pen, path->control, first);
        break;
    case 'A':
        pen_arc(pen, first, n[2], n[3] != 0, n[4] != 0, (Point){n[5], n[6]});
        break;
    default:
        pen_line(pen, pen->start);
        pen_move(pen, pen->start);
    }
    path->previous = command;
}

static const char *scan_command(const char **text, PathState *path, Pen *pen) {
    int command = toupper((unsigned char)**text);
    if (!path->previous && command != 'M') {
        return "the command M";
    }
    if (arguments_of(command)) {
        path->is_relative = *(*text)++ != command;
    } else if (path->previous == 'Z' || isalpha(command)) {
        return "a command";
    } else { // more numbers repeat the last command
        command = path->previous == 'M' ? 'L' : path->previous;
    }
    double numbers[MAX_ARGUMENTS] = {0};
    const char *expected = scan_arguments(text, arguments_of(command),
                                          path->is_relative ? pen->at : (Point){0}, numbers);
    if (!expected) {
        run_command(command, numbers, path, pen);
    }
    return expected;
}

static void draw_path(const SvgScope *scope, Pen *pen) {
    const char *text = svg_attribute(scope->element, "d");
    PathState path = {0};
    while (text && svg_peek(&text) && !pen->failed && !text_same(text, "none")) {
        const char *expected = scan_command(&text, &path, pen);
        if (expected) {
            svg_expected(scope, "d", expected, text);
            return;
        }
    }
}

static void draw_points(const SvgScope *scope, Pen *pen) {
    const char *text = svg_attribute(scope->element, "points");
    int count = 0;
    for (Point point; text && svg_peek(&text) && !pen->failed; count++) {
        if (!svg_scan_number(&text, &point.x) || !svg_scan_number(&text, &point.y)) {
            svg_expected(scope, "points", "a number", text);
            break;
        }
        (count == 0 ? pen_move : pen_line)(pen, point);
    }
    if (count > 0 && svg_is(scope->element, "polygon")) {
        pen_line(pen, pen->start);
    }
}

static void draw_line(const SvgScope *scope, Pen *pen) {
    pen_move(pen, svg_point(scope, "x1", "y1"));
    pen_line(pen, svg_point(scope, "x2", "y2"));
}

// One radius stands for both.
static Point read_radii(const SvgScope *scope) {
    const double x = svg_length(scope, "rx", scope->viewport.x, -1);
    const double y = svg_length(scope, "ry", scope->viewport.y, -1);
    return (Point){fmax(x < 0 ? y : x, 0), fmax(y < 0 ? x : y, 0)};
}

static void draw_ellipse(const SvgScope *scope, Pen *pen) {
    const Point center = svg_point(scope, "cx", "cy");
    const double r = svg_length(scope, "r", svg_diagonal(scope), 0);
    const Point radii = svg_is(scope->element, "circle") ? (Point){r, r} : read_radii(scope);
    if (radii.x > 0 && radii.y > 0) {
        pen_move(pen, (Point){center.x + radii.x, center.y});
        pen_arc(pen, radii, 0, false, true, (Point){center.x - radii.x, center.y});
        pen_arc(pen, radii, 0, false, true, pen->start);
    }
}

static void draw_rect(const SvgScope *scope, Pen *pen) {
    const Point corner = svg_point(scope, "x", "y"), size = svg_point(scope, "width", "height");
    const Point radii = read_radii(scope);
    if (size.x > 0 && size.y > 0) {
        pen_rectangle(pen, corner, size,
                      (Point){fmin(radii.x, size.x / 2), fmin(radii.y, size.y / 2)});
    }
}

SvgShape *svg_shape_of(const SvgElement *element) {
    static const struct {
        const char *name;
        SvgShape *draw;
    } shapes[] = {{"path", draw_path}, {"polyline", draw_points}, {"polygon", draw_points},
                  {"line", draw_line}, {"circle", draw_ellipse},  {"ellipse", draw_ellipse},
                  {"rect", draw_rect}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        if (svg_is(element, shapes[i].name)) {
            return shapes[i].draw;
        }
    }
    return NULL;
}
