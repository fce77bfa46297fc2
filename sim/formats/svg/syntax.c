#include "sim/formats/svg/syntax.h"

#include "sim/io/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_ARGUMENTS 6

char svg_peek(const char **text) {
    *text += strspn(*text, SVG_SPACES ",");
    return **text;
}

bool svg_scan_number(const char **text, double *number) {
    svg_peek(text);
    char *end = NULL;
    *number = strtod(*text, &end);
    const size_t length = (size_t)(end - *text);
    if (length == 0 || !isfinite(*number) || memchr(*text, 'x', length) ||
        memchr(*text, 'X', length)) {
        return false;
    }
    *text = end;
    return true;
}

void svg_expected(const SvgScope *scope, const char *attribute, const char *expected,
                  const char *text) {
    SvgFlaws *flaws = scope->flaws;
    if (flaws->count++ == 0) {
        flaws->line = scope->element->line;
        text_append(flaws->message, sizeof flaws->message, "%s: expected %s at ", attribute,
                    expected);
        text_append(flaws->message, sizeof flaws->message, *text ? "\"%.30s\"" : "the end%s", text);
    }
}

// Whether a value ends here, in an attribute or among CSS declarations.
static bool is_at_end(const char **text) {
    return strchr(";!", svg_peek(text)) != NULL;
}

typedef struct Unit {
    const char *name;
    double size;
} Unit;

static bool scan_word(const char **text, const Unit *words, int count, double *size) {
    for (const Unit *word = words; word < words + count; word++) {
        const size_t length = strlen(word->name);
        if (strncasecmp(*text, word->name, length) == 0 &&
            !isalpha((unsigned char)(*text)[length])) {
            *text += length;
            *size = word->size;
            return true;
        }
    }
    return false;
}

static bool scan_measure(const char **text, const Unit *units, int count, double *value) {
    const char *at = *text;
    double number = 0, size = 0;
    if (!svg_scan_number(&at, &number) || !scan_word(&at, units, count, &size)) {
        return false;
    }
    *text = at;
    *value = number * size;
    return true;
}

bool svg_scan_length(const SvgScope *scope, const char **text, double whole, double *length) {
    const Unit units[] = {{"px", 1},
                          {"pt", 96.0 / 72},
                          {"pc", 16},
                          {"mm", 96 / 25.4},
                          {"cm", 96 / 2.54},
                          {"in", 96},
                          {"q", 24 / 25.4},
                          {"em", scope->font},
                          {"ex", scope->font / 2},
                          {"ch", scope->font / 2},
                          {"rem", scope->root_font},
                          {"%", whole / 100},
                          {"", 1}};
    return scan_measure(text, units, COUNT_OF(units), length);
}

double svg_length(const SvgScope *scope, const char *attribute, double whole, double absent) {
    const char *text = svg_attribute(scope->element, attribute);
    if (!text || !svg_peek(&text) || text_same(text, "auto")) {
        return absent;
    }
    const char *rest = text;
    double length = 0;
    if (!svg_scan_length(scope, &rest, whole, &length) || svg_peek(&rest)) {
        svg_expected(scope, attribute, "a length", text);
        return absent;
    }
    return length;
}

Point svg_point(const SvgScope *scope, const char *x, const char *y) {
    const double across = svg_length(scope, x, scope->viewport.x, 0);
    return (Point){across, svg_length(scope, y, scope->viewport.y, 0)};
}

double svg_diagonal(const SvgScope *scope) {
    return hypot(scope->viewport.x, scope->viewport.y) / M_SQRT2;
}

// In the shorthand `font`, words and a weight may come before the size.
double svg_font_size(const SvgScope *parent, const char *text) {
    const double font = parent->font;
    const Unit words[] = {
        {"xx-small", 9},       {"x-small", 10}, {"small", 13},    {"medium", SVG_USUAL_FONT},
        {"large", 18},         {"x-large", 24}, {"xx-large", 32}, {"smaller", font / 1.2},
        {"larger", font * 1.2}};
    for (double size = 0; text && !is_at_end(&text); text += strcspn(text, SVG_SPACES ";!")) {
        const char *rest = text;
        if (scan_word(&rest, words, COUNT_OF(words), &size) ||
            (svg_scan_length(parent, &rest, font, &size) && size >= 0 &&
             (!isdigit((unsigned char)rest[-1]) || is_at_end(&rest)))) {
            return size;
        }
    }
    return font;
}

static Transform about(Point center, Transform transform) {
    return transform_chain(transform_chain(transform_shift(center), transform),
                           transform_shift((Point){-center.x, -center.y}));
}

static bool make_transform(const char *name, const double *n, int count, Transform *made) {
    const double angle = n[0] * (M_PI / 180);
    const struct {
        const char *name;
        bool fits;
        Transform transform;
    } kinds[] = {
        {"matrix", count == 6, {n[0], n[1], n[2], n[3], n[4], n[5]}},
        {"translate", count <= 2, {1, 0, 0, 1, n[0], n[1]}},
        {"translateX", count == 1, {1, 0, 0, 1, n[0], 0}},
        {"translateY", count == 1, {1, 0, 0, 1, 0, n[0]}},
        {"scale", count <= 2, {n[0], 0, 0, n[count - 1], 0, 0}},
        {"scaleX", count == 1, {n[0], 0, 0, 1, 0, 0}},
        {"scaleY", count == 1, {1, 0, 0, n[0], 0, 0}},
        {"rotate", count == 1 || count == 3,
         about((Point){n[1], n[2]},
               (Transform){cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0})},
        {"skewX", count == 1, {1, 0, tan(angle), 1, 0, 0}},
        {"skewY", count == 1, {1, tan(angle), 0, 1, 0, 0}},
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].fits && text_same(name, kinds[i].name)) {
            *made = kinds[i].transform;
            return true;
        }
    }
    return false;
}

// CSS gives the arguments units.
static bool scan_argument(const SvgScope *scope, const char **text, const char *name, int index,
                          double *number) {
    static const Unit units[] = {{"deg", 1},    {"rad", 180 / M_PI}, {"grad", 0.9},
                                 {"turn", 360}, {"%", 0.01},         {"", 1}};
    const bool is_y = index == 1 || text_same(name, "translateY");
    return text_starts_with(name, "translate")
               ? svg_scan_length(scope, text, is_y ? scope->viewport.y : scope->viewport.x, number)
               : scan_measure(text, units, COUNT_OF(units), number);
}

static bool scan_transform(const SvgScope *scope, const char **text, Transform *scanned) {
    char name[16] = "";
    const size_t length = strcspn(*text, SVG_SPACES "(");
    const char *at = *text + length;
    if (length >= sizeof name || svg_peek(&at) != '(') {
        return false;
    }
    memcpy(name, *text, length);
    at++;
    double numbers[MAX_ARGUMENTS] = {0};
    int count = 0;
    while (count < MAX_ARGUMENTS && scan_argument(scope, &at, name, count, &numbers[count])) {
        count++;
    }
    if (count == 0 || svg_peek(&at) != ')' || !make_transform(name, numbers, count, scanned)) {
        return false;
    }
    *text = at + 1;
    return true;
}

// A coordinate that is left out is the middle.
static Point transform_origin(const SvgScope *scope, const char *text) {
    const Point size = scope->viewport;
    const Unit across[] = {{"left", 0}, {"right", size.x}},
               down[] = {{"top", 0}, {"bottom", size.y}};
    Point origin = {size.x / 2, size.y / 2};
    for (int i = 0; i < 2 && !is_at_end(&text); i++) {
        if (!scan_word(&text, across, COUNT_OF(across), &origin.x) &&
            !scan_word(&text, down, COUNT_OF(down), &origin.y) &&
            !scan_word(&text, &(Unit){"center", 0}, 1, &(double){0}) &&
            !svg_scan_length(scope, &text, i ? size.y : size.x, i ? &origin.y : &origin.x)) {
            svg_expected(scope, "transform-origin", "a length or a side", text);
            return (Point){0};
        }
    }
    return origin;
}

Transform svg_transform(const SvgScope *scope, const char *text, const char *origin) {
    Transform transform = NO_TRANSFORM;
    while (text && !is_at_end(&text) && !text_starts_with(text, "none")) {
        Transform next;
        if (!scan_transform(scope, &text, &next)) {
            svg_expected(scope, "transform",
                         "matrix, translate, scale, rotate, skewX or skewY with its numbers", text);
            return NO_TRANSFORM;
        }
        transform = transform_chain(transform, next);
    }
    return text && origin ? about(transform_origin(scope, origin), transform) : transform;
}

Box svg_view_box(const SvgScope *scope) {
    const char *text = svg_attribute(scope->element, "viewBox");
    double n[4] = {0};
    for (int i = 0; text && i < 4; i++) {
        if (!svg_scan_number(&text, &n[i])) {
            svg_expected(scope, "viewBox", "a number", text);
            return (Box){0};
        }
    }
    return n[2] > 0 && n[3] > 0 ? (Box){{n[0], n[1]}, {n[0] + n[2], n[1] + n[3]}} : (Box){0};
}

static double alignment(const char *rule, const char *at_start, const char *at_end) {
    if (strstr(rule, at_start)) {
        return 0;
    }
    return strstr(rule, at_end) ? 1 : 0.5;
}

Transform svg_view_transform(const SvgElement *element, Box view_box, Point size) {
    const char *rule = svg_attribute(element, "preserveAspectRatio");
    rule = rule ? rule : "";
    const Point view = {view_box.high.x - view_box.low.x, view_box.high.y - view_box.low.y};
    Point scale = {size.x / view.x, size.y / view.y};
    if (!strstr(rule, "none")) {
        scale.x = scale.y = strstr(rule, "slice") ? fmax(scale.x, scale.y) : fmin(scale.x, scale.y);
    }
    const double left = alignment(rule, "xMin", "xMax") * (size.x - scale.x * view.x);
    const double top = alignment(rule, "YMin", "YMax") * (size.y - scale.y * view.y);
    return (Transform){
        scale.x, 0, 0, scale.y, left - scale.x * view_box.low.x, top - scale.y * view_box.low.y};
}
