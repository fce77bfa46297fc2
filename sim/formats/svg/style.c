#include "sim/formats/svg/style.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/formats/svg/syntax.h"
#include "sim/io/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_RULES 100000

// Where a declaration stands. Later in this list wins, and after that later in the sheet.
typedef enum Source {
    FROM_ATTRIBUTE = 1,
    FROM_ANY_RULE,
    FROM_NAME_RULE,
    FROM_CLASS_RULE,
    FROM_ID_RULE,
    FROM_STYLE_ATTRIBUTE
} Source;

typedef struct Declarations {
    SvgStyle style;
    int ranks[SVG_PROPERTIES]; // 0 where nothing is declared
} Declarations;

typedef struct Span {
    const char *text;
    size_t length;
} Span;

typedef struct SvgRule {
    Source source;
    Span name;
    Declarations declarations;
} SvgRule;

static const struct {
    const char *name;
    SvgProperty property;
} property_names[] = {
    {"visibility", SVG_VISIBILITY},
    {"fill", SVG_FILL},
    {"fill-opacity", SVG_FILL_OPACITY},
    {"stroke", SVG_STROKE},
    {"stroke-opacity", SVG_STROKE_OPACITY},
    {"marker", SVG_MARKER},
    {"marker-start", SVG_MARKER},
    {"marker-mid", SVG_MARKER},
    {"marker-end", SVG_MARKER},
    {"display", SVG_DISPLAY},
    {"opacity", SVG_OPACITY},
    {"clip-path", SVG_CLIP_PATH},
    {"mask", SVG_MASK},
    {"stroke-width", SVG_STROKE_WIDTH},
    {"stroke-linecap", SVG_STROKE_CAP},
    {"fill-rule", SVG_FILL_RULE},
    {"clip-rule", SVG_CLIP_RULE},
    {"overflow", SVG_OVERFLOW},
    {"font", SVG_FONT_SIZE},
    {"font-size", SVG_FONT_SIZE},
    {"transform", SVG_TRANSFORM},
    {"transform-origin", SVG_TRANSFORM_ORIGIN},
    {"transform-box", SVG_TRANSFORM_BOX},
};

static Span span_until(const char *text, const char *stops) {
    text += strspn(text, SVG_SPACES);
    Span span = {text, strcspn(text, stops)};
    while (span.length > 0 && strchr(SVG_SPACES, text[span.length - 1])) {
        span.length--;
    }
    return span;
}

static bool span_is(Span span, const char *word) {
    return strlen(word) == span.length && strncasecmp(span.text, word, span.length) == 0;
}

static SvgValue value_of(Span text) {
    static const struct {
        const char *word;
        SvgValue value;
    } words[] = {{"", SVG_UNSET},      {"inherit", SVG_UNSET}, {"none", SVG_OFF},
                 {"hidden", SVG_OFF},  {"collapse", SVG_OFF},  {"transparent", SVG_OFF},
                 {"white", SVG_WHITE}, {"#fff", SVG_WHITE},    {"#ffffff", SVG_WHITE}};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (span_is(text, words[i].word)) {
            return words[i].value;
        }
    }
    double number = 0;
    return svg_scan_number(&text.text, &number) && number == 0 ? SVG_OFF : SVG_ON;
}

static void declare(Declarations *into, SvgProperty property, const char *text, int rank) {
    const Span value = span_until(text, ";!");
    into->style.values[property] = value_of(value);
    into->ranks[property] = rank;
    into->style.texts[property] = into->style.values[property] == SVG_UNSET ? NULL : value.text;
}

// Returns whether any of them matters here.
static bool read_declarations(Declarations *into, const char *text, int rank) {
    bool matters = false;
    for (; *text; text += strcspn(text, ";"), text += *text == ';') {
        const Span name = span_until(text, ":;");
        const char *colon = text + strcspn(text, ":;");
        for (int i = 0; *colon == ':' && i < COUNT_OF(property_names); i++) {
            if (span_is(name, property_names[i].name)) {
                declare(into, property_names[i].property, colon + 1, rank);
                matters = true;
            }
        }
    }
    return matters;
}

static void merge(Declarations *into, const Declarations *other) {
    for (int i = 0; i < SVG_PROPERTIES; i++) {
        if (other->ranks[i] > into->ranks[i]) {
            into->style.values[i] = other->style.values[i];
            into->style.texts[i] = other->style.texts[i];
            into->ranks[i] = other->ranks[i];
        }
    }
}

static bool add_rule(SvgStyleSheet *sheet, Span selector, const Declarations *declared,
                     AsError *error) {
    SvgRule rule = {FROM_NAME_RULE, selector, *declared};
    if (selector.length > 0 && strchr(".#*", selector.text[0])) {
        static const Source sources[] = {
            ['.'] = FROM_CLASS_RULE, ['#'] = FROM_ID_RULE, ['*'] = FROM_ANY_RULE};
        rule.source = sources[(unsigned char)selector.text[0]];
        rule.name = (Span){selector.text + 1, selector.length - 1};
    }
    if (strcspn(rule.name.text, SVG_SPACES ".#:[>+~@,") < rule.name.length) {
        sheet->has_ignored_rules = true;
        return true;
    }
    if (sheet->count == MAX_RULES) {
        return as_fail(error, AS_BAD_INPUT, "the styles are over the limit of %d rules", MAX_RULES);
    }
    if (!AS_MAKE_ROOM(sheet->rules, sheet->capacity, sheet->count + 1)) {
        return as_fail(error, AS_BAD_INPUT, "the styles do not fit in memory");
    }
    for (int i = 0; i < SVG_PROPERTIES; i++) {
        rule.declarations.ranks[i] *= (int)rule.source * MAX_RULES + (int)sheet->count;
    }
    sheet->rules[sheet->count++] = rule;
    return true;
}

static int compare_rules(const void *first, const void *second) {
    const SvgRule *a = first, *b = second;
    if (a->source != b->source) {
        return (int)a->source - (int)b->source;
    }
    if (a->name.length != b->name.length) {
        return a->name.length < b->name.length ? -1 : 1;
    }
    return memcmp(a->name.text, b->name.text, a->name.length);
}

// Leaves one rule for each selector, in order.
static void index_rules(SvgStyleSheet *sheet) {
    qsort(sheet->rules, sheet->count, sizeof *sheet->rules, compare_rules);
    size_t last = 0;
    for (size_t i = 1; i < sheet->count; i++) {
        if (compare_rules(&sheet->rules[last], &sheet->rules[i]) == 0) {
            merge(&sheet->rules[last].declarations, &sheet->rules[i].declarations);
        } else {
            sheet->rules[++last] = sheet->rules[i];
        }
    }
    sheet->count = last + 1;
}

static void blank_comments(char *css) {
    for (char *start = strstr(css, "/*"); start; start = strstr(start, "/*")) {
        const char *end = strstr(start + 2, "*/");
        memset(start, ' ', end ? (size_t)(end + 2 - start) : strlen(start));
    }
}

// Ends the block that starts here, with those inside it, and returns what follows.
static char *cut_block(char *text) {
    for (int depth = 1; *text; text++) {
        depth += (*text == '{') - (*text == '}');
        if (depth == 0) {
            *text = '\0';
            return text + 1;
        }
    }
    return text;
}

bool svg_style_sheet_read(SvgStyleSheet *sheet, char *css, AsError *error) {
    blank_comments(css);
    for (char *block = strchr(css, '{'); block; block = strchr(css, '{')) {
        *block++ = '\0';
        const char *import_end = strrchr(css, ';');
        const char *selectors = import_end ? import_end + 1 : css;
        css = cut_block(block);
        Declarations declared = {0};
        if (!read_declarations(&declared, block, 1)) {
            continue;
        }
        for (; *selectors; selectors += strcspn(selectors, ","), selectors += *selectors == ',') {
            if (!add_rule(sheet, span_until(selectors, ","), &declared, error)) {
                return false;
            }
        }
    }
    if (sheet->count > 0) {
        index_rules(sheet);
    }
    return true;
}

static void apply_rule(Declarations *into, const SvgStyleSheet *sheet, Source source, Span name) {
    const SvgRule key = {.source = source, .name = name};
    const SvgRule *rule = sheet->count > 0
                              ? bsearch(&key, sheet->rules, sheet->count, sizeof key, compare_rules)
                              : NULL;
    if (rule) {
        merge(into, &rule->declarations);
    }
}

SvgStyle svg_style_of(const SvgElement *element, const SvgStyleSheet *sheet,
                      const SvgStyle *parent) {
    Declarations found = {0};
    for (int i = 0; i < COUNT_OF(property_names); i++) {
        const char *text = svg_attribute(element, property_names[i].name);
        if (text) {
            declare(&found, property_names[i].property, text, FROM_ATTRIBUTE);
        }
    }
    apply_rule(&found, sheet, FROM_ANY_RULE, (Span){"", 0});
    apply_rule(&found, sheet, FROM_NAME_RULE, span_until(svg_name(element), ""));
    for (const char *classes = svg_attribute(element, "class"); classes && *classes;) {
        const Span name = span_until(classes, SVG_SPACES);
        apply_rule(&found, sheet, FROM_CLASS_RULE, name);
        classes = name.text + name.length;
    }
    if (element->id) {
        apply_rule(&found, sheet, FROM_ID_RULE, span_until(element->id, ""));
    }
    const char *own = svg_attribute(element, "style");
    read_declarations(&found, own ? own : "", FROM_STYLE_ATTRIBUTE * MAX_RULES);
    for (int i = 0; i < SVG_DISPLAY; i++) {
        if (found.style.values[i] == SVG_UNSET) {
            found.style.values[i] = parent->values[i];
            found.style.texts[i] = parent->texts[i];
        }
    }
    return found.style;
}

bool svg_style_is(const SvgStyle *style, SvgProperty property, const char *word) {
    return style->texts[property] && span_is(span_until(style->texts[property], ";!"), word);
}
