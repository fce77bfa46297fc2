// The few style properties that decide where an element is seen, from attributes and from CSS.
#pragma once

#include "sim/formats/svg/tree.h"

typedef enum SvgProperty {
    SVG_VISIBILITY,
    SVG_FILL,
    SVG_FILL_OPACITY,
    SVG_STROKE,
    SVG_STROKE_OPACITY,
    SVG_STROKE_WIDTH,
    SVG_STROKE_CAP,
    SVG_FILL_RULE,
    SVG_CLIP_RULE,
    SVG_MARKER,
    SVG_DISPLAY, // this and the following are not inherited
    SVG_OPACITY,
    SVG_CLIP_PATH,
    SVG_MASK,
    SVG_OVERFLOW,
    SVG_FONT_SIZE, // inherited as a length, not as its text
    SVG_TRANSFORM,
    SVG_TRANSFORM_ORIGIN,
    SVG_TRANSFORM_BOX,
    SVG_PROPERTIES
} SvgProperty;

typedef enum SvgValue {
    SVG_UNSET,
    SVG_OFF, // none, hidden, 0 and the like
    SVG_ON,
    SVG_WHITE
} SvgValue;

typedef struct SvgStyle {
    SvgValue values[SVG_PROPERTIES];
    const char *texts[SVG_PROPERTIES]; // NULL if unset; each may run on into other declarations
} SvgStyle;

typedef struct SvgStyleSheet {
    struct SvgRule *rules; // the owner frees them
    size_t count, capacity;
    bool has_ignored_rules; // with selectors other than a name, a .class or an #id
} SvgStyleSheet;

// Changes `css`, which must outlive the sheet.
bool svg_style_sheet_read(SvgStyleSheet *sheet, char *css, AsError *error);
SvgStyle svg_style_of(const SvgElement *element, const SvgStyleSheet *sheet,
                      const SvgStyle *parent);
bool svg_style_is(const SvgStyle *style, SvgProperty property, const char *word);
