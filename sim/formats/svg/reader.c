#include "sim/formats/svg/reader.h"

#include "sim/base/error.h"
#include "sim/formats/svg/clip.h"
#include "sim/formats/svg/shapes.h"
#include "sim/formats/svg/style.h"
#include "sim/io/input_file.h"
#include "sim/io/origin.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BOX_SLACK 1e-3 // of a box's size, for the rounding in saved files

typedef enum Omission {
    OMITS_TEXT,
    OMITS_IMAGE,
    OMITS_FOREIGN,
    OMITS_LINK,
    OMITS_MARKER,
    OMITS_CLIP,
    OMITS_MASK,
    OMITS_TRANSFORM_BOX,
    OMISSIONS
} Omission;

static const char *const omission_notes[OMISSIONS] = {
    [OMITS_TEXT] = "<text> is not traced; convert it to paths",
    [OMITS_IMAGE] = "<image> is not traced",
    [OMITS_FOREIGN] = "<foreignObject> is not traced",
    [OMITS_LINK] = "<use> of something that is not in this file is not traced",
    [OMITS_MARKER] = "markers, such as arrowheads, are not traced",
    [OMITS_CLIP] =
        "a clip-path is ignored unless it names a <clipPath> in user units, outside any other",
    [OMITS_MASK] = "mask is ignored, so what it hides is traced too",
    [OMITS_TRANSFORM_BOX] = "transform-box is ignored, so transform-origin counts from the page",
};

typedef struct Reader {
    const char *file;
    SvgTree tree;
    SvgStyleSheet sheet;
    Drawing *drawing;
    size_t visits, visited_bytes;
    double clipping_work;
    SvgFlaws flaws;
    long omitted_on[OMISSIONS]; // the first line with each, or 0
    AsError *error;
} Reader;

// What an element gets from those around it.
typedef struct Context {
    Transform transform;
    SvgScope scope;
    SvgStyle style;
    double stroke_width;
    const Clip *clip;      // or NULL
    Clip *building;        // inside a <clipPath>, shapes go there and not into the drawing
    const SvgElement *use; // the <use> whose target this is, or NULL
    int depth;
} Context;

static bool blame(const Reader *reader, const SvgElement *element) {
    return blame_origin((Origin){reader->file, element->line}, reader->error);
}

static void omit(Reader *reader, const SvgElement *element, Omission omission) {
    if (!reader->omitted_on[omission]) {
        reader->omitted_on[omission] = element->line;
    }
}

static bool is_on(const Context *context, SvgProperty property) {
    return context->style.values[property] >= SVG_ON;
}

static bool is_off(const Context *context, SvgProperty property) {
    return context->style.values[property] == SVG_OFF;
}

static bool covers(Box outer, Box inner) {
    const double slack = BOX_SLACK * fmax(outer.high.x - outer.low.x, outer.high.y - outer.low.y);
    return outer.low.x - slack <= inner.low.x && outer.low.y - slack <= inner.low.y &&
           outer.high.x + slack >= inner.high.x && outer.high.y + slack >= inner.high.y;
}

static double dot_width(const Context *context) {
    const Transform *by = &context->transform;
    const bool has_caps = svg_style_is(&context->style, SVG_STROKE_CAP, "round") ||
                          svg_style_is(&context->style, SVG_STROKE_CAP, "square");
    return has_caps ? context->stroke_width * sqrt(fabs(by->a * by->d - by->b * by->c)) : 0;
}

static bool outline(Reader *reader, const Context *context, bool is_stroked, bool is_filled) {
    Pen pen = {.drawing = reader->drawing,
               .transform = context->transform,
               .fills = is_filled,
               .dot_width = is_stroked ? dot_width(context) : 0,
               .error = reader->error};
    svg_shape_of(context->scope.element)(&context->scope, &pen);
    pen_move(&pen, pen.at);
    return !pen.failed;
}

// Moves the curves from `first` on out of the drawing.
static bool add_to_clip(Reader *reader, Clip *clip, size_t first, bool is_even_odd) {
    const bool ok = clip_add_shape(clip, reader->drawing, first, is_even_odd, reader->error);
    reader->drawing->count = first;
    return ok;
}

static bool draw_shape(Reader *reader, const SvgElement *shape, const Context *context) {
    Drawing *drawing = reader->drawing;
    const size_t first = drawing->count;
    const SvgStyle *style = &context->style;
    if (is_off(context, SVG_VISIBILITY)) {
        return true;
    }
    if (context->building) {
        return outline(reader, context, false, true) &&
               add_to_clip(reader, context->building, first,
                           svg_style_is(style, SVG_CLIP_RULE, "evenodd"));
    }
    const bool is_stroked = is_on(context, SVG_STROKE) && !is_off(context, SVG_STROKE_OPACITY) &&
                            context->stroke_width > 0;
    const bool is_filled = !is_off(context, SVG_FILL) && !is_off(context, SVG_FILL_OPACITY);
    if (!is_stroked && !is_filled) {
        return true;
    }
    if (is_on(context, SVG_MARKER)) {
        omit(reader, shape, OMITS_MARKER);
    }
    if (!outline(reader, context, is_stroked, is_filled)) {
        return false;
    }
    if (first == 0 && svg_is(shape, "rect") && !is_stroked &&
        style->values[SVG_FILL] == SVG_WHITE && drawing->page.high.x > drawing->page.low.x &&
        covers(drawing_bounds(drawing, 0, drawing->count), drawing->page)) {
        drawing->count = 0; // it is the background
    }
    const Clipping clipping = {context->clip, is_filled,
                               svg_style_is(style, SVG_FILL_RULE, "evenodd"),
                               &reader->clipping_work, reader->error};
    return !context->clip || drawing->count == first || clip_shape(&clipping, drawing, first);
}

// <use> can multiply a small file without end, so the work is counted.
static bool count_visit(Reader *reader, const SvgElement *element, const Context *context) {
    reader->visited_bytes += element->size;
    if (context->depth > MAX_SVG_DEPTH) {
        as_fail(reader->error, AS_BAD_INPUT,
                "<use> refers to itself, or is nested over the limit of %d deep", MAX_SVG_DEPTH);
        return blame(reader, element);
    }
    if (++reader->visits > MAX_SVG_ELEMENTS || reader->visited_bytes > (size_t)2 * MAX_SVG_MIB
                                                                           << 20) {
        as_fail(reader->error, AS_BAD_INPUT,
                "<use> takes the drawing over the limit of %d elements or %d MiB expanded",
                MAX_SVG_ELEMENTS, 2 * MAX_SVG_MIB);
        return blame(reader, element);
    }
    return true;
}

static void shift(Context *context) {
    context->transform =
        transform_chain(context->transform, transform_shift(svg_point(&context->scope, "x", "y")));
}

// A <use> may give its target another.
static Point viewport_size(const Context *context, Point whole) {
    SvgScope scope = context->scope;
    Point size = whole;
    for (int i = 0; i < 2 && scope.element; i++, scope.element = context->use) {
        size.x = svg_length(&scope, "width", whole.x, size.x);
        size.y = svg_length(&scope, "height", whole.y, size.y);
    }
    return size;
}

// Returns where the view lies in the viewport.
static Box enter_view(Context *context, Box view, Point size) {
    context->scope.viewport = size;
    if (view.high.x <= view.low.x) {
        return (Box){.high = size};
    }
    const Transform to_viewport = svg_view_transform(context->scope.element, view, size);
    context->transform = transform_chain(context->transform, to_viewport);
    context->scope.viewport = (Point){view.high.x - view.low.x, view.high.y - view.low.y};
    return (Box){transform_point(to_viewport, view.low), transform_point(to_viewport, view.high)};
}

// Takes on the element's style, font and transform.
static void enter(Reader *reader, const SvgElement *element, Context *context) {
    SvgScope *scope = &context->scope;
    const char *outer_width = context->style.texts[SVG_STROKE_WIDTH];
    context->style = svg_style_of(element, &reader->sheet, &context->style);
    const char *const *texts = context->style.texts;
    scope->element = element;
    scope->font = svg_font_size(scope, texts[SVG_FONT_SIZE]);
    scope->root_font = element->parent ? scope->root_font : scope->font;
    const char *width = texts[SVG_STROKE_WIDTH];
    if (width && width != outer_width) {
        svg_scan_length(scope, &width, fmax(svg_diagonal(scope), 1), &context->stroke_width);
    }
    context->transform =
        transform_chain(context->transform,
                        svg_transform(scope, texts[SVG_TRANSFORM], texts[SVG_TRANSFORM_ORIGIN]));
    if (is_on(context, SVG_TRANSFORM) &&
        svg_style_is(&context->style, SVG_TRANSFORM_BOX, "fill-box")) {
        omit(reader, element, OMITS_TRANSFORM_BOX);
    }
    if (is_on(context, SVG_MASK)) {
        omit(reader, element, OMITS_MASK);
    }
}

// NOLINTBEGIN(misc-no-recursion): count_visit bounds the depth.
static bool draw(Reader *reader, const SvgElement *element, Context context);

static bool draw_children(Reader *reader, const SvgElement *parent, Context context) {
    const bool is_switch = svg_is(parent, "switch");
    context.use = NULL;
    for (const SvgElement *child = parent->first_child; child; child = child->next_sibling) {
        const bool is_alternative = !svg_is(child, "title") && !svg_is(child, "desc") &&
                                    !svg_attribute(child, "requiredExtensions");
        if (!(is_alternative ? draw(reader, child, context)
                             : count_visit(reader, child, &context))) {
            return false;
        }
        if (is_switch && is_alternative) {
            break;
        }
    }
    return true;
}

static bool draw_use(Reader *reader, const SvgElement *use, Context context) {
    const char *link = svg_attribute(use, "href");
    const SvgElement *target =
        link && *link == '#' ? svg_tree_find(&reader->tree, link + 1, strlen(link + 1)) : NULL;
    if (!target) {
        omit(reader, use, OMITS_LINK);
        return true;
    }
    context.use = use;
    return draw(reader, target, context);
}

// The outermost <svg> is the page, and what lies beyond that is traced too.
static bool draw_page(Reader *reader, const SvgElement *root, Context context) {
    const Box view = svg_view_box(&context.scope);
    const Point view_size = {view.high.x - view.low.x, view.high.y - view.low.y};
    const Point size = viewport_size(&context, view_size);
    reader->drawing->page = enter_view(&context, view, size.x > 0 && size.y > 0 ? size : view_size);
    return draw_children(reader, root, context);
}

// For a <symbol>, or an <svg> inside another. Without a page, it has no size to clip to.
static bool draw_viewport(Reader *reader, const SvgElement *element, Context context) {
    shift(&context);
    const Box view = svg_view_box(&context.scope);
    const bool has_page = context.scope.viewport.x > 0;
    Point size = viewport_size(&context, context.scope.viewport);
    const bool has_size = size.x > 0 && size.y > 0;
    if (!has_size && has_page) {
        return true;
    }
    Clip clip = {.outer = context.clip};
    bool ok = true;
    if (!has_size) {
        size = (Point){view.high.x - view.low.x, view.high.y - view.low.y};
    } else if (!svg_style_is(&context.style, SVG_OVERFLOW, "visible") &&
               !svg_style_is(&context.style, SVG_OVERFLOW, "auto")) {
        const size_t first = reader->drawing->count;
        Pen pen = {
            .drawing = reader->drawing, .transform = context.transform, .error = reader->error};
        pen_rectangle(&pen, (Point){0}, size, (Point){0});
        ok = (!pen.failed && add_to_clip(reader, &clip, first, false)) || blame(reader, element);
        context.clip = &clip;
    }
    enter_view(&context, view, size);
    ok = ok && draw_children(reader, element, context);
    clip_free(&clip);
    return ok;
}

// Anything not named here, such as <defs> and <clipPath>, shows nothing by itself.
static bool draw_content(Reader *reader, const SvgElement *element, Context context) {
    if (svg_shape_of(element)) {
        return draw_shape(reader, element, &context) || blame(reader, element);
    }
    if (svg_is(element, "g") || svg_is(element, "a") || svg_is(element, "switch")) {
        return draw_children(reader, element, context);
    }
    if (svg_is(element, "svg") || (svg_is(element, "symbol") && context.use)) {
        return (element->parent ? draw_viewport : draw_page)(reader, element, context);
    }
    if (svg_is(element, "use")) {
        return draw_use(reader, element, context);
    }
    if (svg_is(element, "text") || svg_is(element, "flowRoot")) {
        omit(reader, element, OMITS_TEXT);
    } else if (svg_is(element, "image")) {
        omit(reader, element, OMITS_IMAGE);
    } else if (svg_is(element, "foreignObject")) {
        omit(reader, element, OMITS_FOREIGN);
    }
    return true;
}

static bool draw_clipped(Reader *reader, const SvgElement *element, Context context) {
    const char *url = context.style.texts[SVG_CLIP_PATH], *id = url + strcspn(url, "#;");
    const SvgElement *shapes =
        *id == '#' ? svg_tree_find(&reader->tree, id + 1, strcspn(id + 1, "\"');")) : NULL;
    const char *units = shapes ? svg_attribute(shapes, "clipPathUnits") : NULL;
    if (!shapes || !svg_is(shapes, "clipPath") || context.building ||
        (units && text_same(units, "objectBoundingBox"))) {
        omit(reader, element, OMITS_CLIP);
        return draw_content(reader, element, context);
    }
    Clip clip = {.outer = context.clip};
    Context inside = context;
    inside.style = (SvgStyle){0};
    inside.building = &clip;
    enter(reader, shapes, &inside);
    context.clip = &clip;
    const bool ok = draw_children(reader, shapes, inside) && draw_content(reader, element, context);
    clip_free(&clip);
    return ok;
}

static bool draw(Reader *reader, const SvgElement *element, Context context) {
    context.depth++;
    if (!count_visit(reader, element, &context)) {
        return false;
    }
    enter(reader, element, &context);
    if (is_off(&context, SVG_DISPLAY) || (is_off(&context, SVG_OPACITY) && !context.building)) {
        return true;
    }
    if (svg_is(element, "use")) {
        shift(&context);
    }
    return (is_on(&context, SVG_CLIP_PATH) ? draw_clipped : draw_content)(reader, element, context);
}
// NOLINTEND(misc-no-recursion)

static bool report(const Reader *reader, Warnings *warnings) {
    AsError *error = reader->error;
    const SvgFlaws *flaws = &reader->flaws;
    if (reader->drawing->count == 0) {
        as_fail(error, AS_BAD_INPUT,
                "%s%sthere is nothing to trace: no visible path or shape has a stroke or a fill",
                flaws->message, flaws->count > 0 ? ", and " : "");
        for (int i = 0; i < OMISSIONS; i++) {
            if (reader->omitted_on[i]) {
                text_append(error->message, sizeof error->message, "; %s", omission_notes[i]);
            }
        }
        return blame_origin((Origin){reader->file, flaws->line}, error);
    }
    if (flaws->count > 0) {
        warnings_add(warnings,
                     "%.250s:%ld: %s; the rest is traced as a browser draws it (flaws: %zu)",
                     input_name_to_show(reader->file), flaws->line, flaws->message, flaws->count);
    }
    for (int i = 0; i < OMISSIONS; i++) {
        if (reader->omitted_on[i]) {
            char text[512] = "";
            text_append(text, sizeof text, "%.300s:%ld: %s", input_name_to_show(reader->file),
                        reader->omitted_on[i], omission_notes[i]);
            warnings_add_of_kind(warnings, omission_notes[i], text);
        }
    }
    if (reader->sheet.has_ignored_rules) {
        warnings_add(warnings,
                     "%.300s: CSS rules are ignored unless they select one name, class or id",
                     input_name_to_show(reader->file));
    }
    return true;
}

bool svg_read(FILE *stream, const char *file, Drawing *drawing, Warnings *warnings,
              AsError *error) {
    Reader reader = {.file = file, .drawing = drawing, .error = error};
    const Context outside = {
        .transform = NO_TRANSFORM,
        .scope = {.font = SVG_USUAL_FONT, .root_font = SVG_USUAL_FONT, .flaws = &reader.flaws},
        .stroke_width = 1};
    const bool ok = svg_tree_read(&reader.tree, stream, file, error) &&
                    (svg_style_sheet_read(&reader.sheet, reader.tree.css, error) ||
                     blame_origin((Origin){file, 0}, error)) &&
                    draw(&reader, reader.tree.root, outside) && report(&reader, warnings);
    free(reader.sheet.rules);
    svg_tree_free(&reader.tree);
    return ok;
}
