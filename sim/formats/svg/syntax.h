// The numbers, lengths and transforms in SVG attributes. As in a browser, a value that cannot be
// read counts as not given.
#pragma once

#include "sim/formats/drawing.h"
#include "sim/formats/svg/tree.h"

#define SVG_SPACES " \t\r\n"
#define SVG_USUAL_FONT 16.0

// The values that could not be read.
typedef struct SvgFlaws {
    size_t count;
    long line; // of the first
    char message[160];
} SvgFlaws;

// An element, and what its relative lengths are of.
typedef struct SvgScope {
    const SvgElement *element;
    Point viewport;
    double font, root_font;
    SvgFlaws *flaws;
} SvgScope;

// These move `*text` past spaces and commas, and then past what they read, if it is there.
char svg_peek(const char **text);
bool svg_scan_number(const char **text, double *number);
bool svg_scan_length(const SvgScope *scope, const char **text, double whole, double *length);

// Notes that `expected` should stand at `text` in an attribute.
void svg_expected(const SvgScope *scope, const char *attribute, const char *expected,
                  const char *text);

// `whole` is 100 %, and `absent` stands for an attribute that is not given.
double svg_length(const SvgScope *scope, const char *attribute, double whole, double absent);
Point svg_point(const SvgScope *scope, const char *x,
                const char *y);             // from (0, 0), in the viewport
double svg_diagonal(const SvgScope *scope); // 100 % of a length that is neither x nor y

double svg_font_size(const SvgScope *parent, const char *text); // NULL inherits it

// From an attribute or from CSS. Either text may be NULL.
Transform svg_transform(const SvgScope *scope, const char *text, const char *origin);

Box svg_view_box(const SvgScope *scope); // all zero if there is none, or one without area

// Takes the element's viewBox to a viewport of this size, as its preserveAspectRatio says.
Transform svg_view_transform(const SvgElement *element, Box view_box, Point size);
