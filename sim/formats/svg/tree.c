#include "sim/formats/svg/tree.h"

#include "sim/base/error.h"
#include "sim/io/origin.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#define XML_DTD // makes expat.h declare its limit on entities
#include <errno.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES ((size_t)MAX_SVG_MIB << 20)
#define MAX_ENTITY_GROWTH 4.0f // applies once a file has grown past 8 MiB

// Expat puts a name's namespace and a space in front of it.
#define SVG_NAMESPACE "http://www.w3.org/2000/svg "
#define XLINK_NAMESPACE "http://www.w3.org/1999/xlink "

typedef struct Builder {
    XML_Parser parser;
    SvgTree *tree;
    SvgElement *open, *last;
    int depth, foreign_depth;
    size_t elements, bytes;
    FILE *css;
    AsError *error;
    bool failed;
} Builder;

const char *svg_name(const SvgElement *element) {
    return element->strings;
}

bool svg_is(const SvgElement *element, const char *name) {
    return strcmp(svg_name(element), name) == 0;
}

static const char *after(const char *string) {
    return string + strlen(string) + 1;
}

const char *svg_attribute(const SvgElement *element, const char *name) {
    const char *end = element->strings + element->size;
    for (const char *at = after(element->strings); at < end; at = after(after(at))) {
        if (strcmp(at, name) == 0) {
            return after(at);
        }
    }
    return NULL;
}

static const char *without(const char *name, const char *prefix) {
    return text_starts_with(name, prefix) ? name + strlen(prefix) : name;
}

static long current_line(const Builder *builder) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return (long)XML_GetCurrentLineNumber64(builder->parser);
#else
    return (long)XML_GetCurrentLineNumber(builder->parser);
#endif
}

static bool add_element(Builder *builder, const char *name, const char **attributes, size_t size) {
    SvgElement *element = calloc(1, sizeof *element + size);
    if (!element) {
        return as_fail(builder->error, AS_BAD_INPUT, "the drawing does not fit in memory");
    }
    char *end = stpcpy(element->strings, name) + 1;
    for (int i = 0; attributes[i]; i++) {
        end = stpcpy(end, i % 2 == 0 ? without(attributes[i], XLINK_NAMESPACE) : attributes[i]) + 1;
    }
    element->size = (size_t)(end - element->strings);
    element->line = current_line(builder);
    element->id = svg_attribute(element, "id");
    SvgElement *parent = element->parent = builder->open;
    if (parent) {
        *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = element;
        parent->last_child = builder->last->next = element;
    } else {
        builder->tree->root = element;
    }
    builder->open = builder->last = element;
    return true;
}

static bool open_element(Builder *builder, const char *name, const char **attributes) {
    size_t size = strlen(name) + 1;
    for (const char **string = attributes; *string; string++) {
        size += strlen(*string) + 1;
    }
    builder->bytes += size;
    AsError *error = builder->error;
    if (++builder->depth > MAX_SVG_DEPTH) {
        return as_fail(error, AS_BAD_INPUT, "elements are nested over the limit of %d deep",
                       MAX_SVG_DEPTH);
    }
    if (++builder->elements > MAX_SVG_ELEMENTS || builder->bytes > 2 * MAX_BYTES) {
        return as_fail(error, AS_BAD_INPUT,
                       "the drawing is over the limit of %d elements or %d MiB expanded",
                       MAX_SVG_ELEMENTS, 2 * MAX_SVG_MIB);
    }
    if (builder->depth == 1 && strcmp(name, "svg") != 0) {
        return as_fail(error, AS_BAD_INPUT, "this is not SVG: it starts with <%.80s>", name);
    }
    if (builder->foreign_depth > 0 || strchr(name, ' ')) {
        builder->foreign_depth++;
        return true;
    }
    return add_element(builder, name, attributes, size);
}

static void on_start(void *context, const char *name, const char **attributes) {
    Builder *builder = context;
    if (!open_element(builder, without(name, SVG_NAMESPACE), attributes)) {
        builder->failed = true;
        XML_StopParser(builder->parser, XML_FALSE);
    }
}

static void on_end(void *context, const char *name) {
    (void)name;
    Builder *builder = context;
    builder->depth--;
    if (builder->foreign_depth > 0) {
        builder->foreign_depth--;
    } else if (!builder->failed) {
        builder->open = builder->open->parent;
    }
}

static void on_text(void *context, const char *text, int length) {
    const Builder *builder = context;
    if (builder->open && svg_is(builder->open, "style")) {
        (void)fwrite(text, 1, (size_t)length, builder->css);
    }
}

static bool explain_failure(const Builder *builder, const char *file) {
    const enum XML_Error code = XML_GetErrorCode(builder->parser);
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
        as_fail(builder->error, AS_BAD_INPUT,
                "entities expand the file over the limit of %g times its size",
                (double)MAX_ENTITY_GROWTH);
    } else if (!builder->failed) {
        as_fail(builder->error, AS_BAD_INPUT, "this is not valid SVG: %s%s", XML_ErrorString(code),
                code == XML_ERROR_INVALID_TOKEN ? "; is there a stray & or <?" : "");
    }
    return blame_origin((Origin){file, current_line(builder)}, builder->error);
}

// In one piece, as Expat starts a long attribute over with each piece that it is given.
static bool read_whole(FILE *stream, char **bytes, size_t *size, AsError *error) {
    for (size_t room = 4096; *size <= MAX_BYTES && !feof(stream) && !ferror(stream); room *= 2) {
        char *larger = realloc(*bytes, room + 1);
        if (!larger) {
            return as_fail(error, AS_FAILED, "out of memory");
        }
        *bytes = larger;
        *size += fread(larger + *size, 1, room + 1 - *size, stream);
    }
    if (ferror(stream)) {
        return as_fail(error, AS_BAD_INPUT, "%s", strerror(errno));
    }
    if (*size > 0 && **bytes == '\x1f') { // how gzip starts
        return as_fail(error, AS_BAD_INPUT, "this is compressed; save it as plain SVG");
    }
    return *size <= MAX_BYTES ||
           as_fail(error, AS_BAD_INPUT, "the file is over the limit of %d MiB", MAX_SVG_MIB);
}

// With no handler for external entities, Expat opens nothing that the file refers to.
static bool parse(Builder *builder, FILE *stream, const char *file) {
    XML_Parser parser = builder->parser;
    XML_SetUserData(parser, builder);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_ENTITY_GROWTH);
    char *bytes = NULL;
    size_t size = 0;
    const bool ok = (read_whole(stream, &bytes, &size, builder->error) ||
                     blame_origin((Origin){file, 0}, builder->error)) &&
                    (XML_Parse(parser, bytes, (int)size, XML_TRUE) == XML_STATUS_OK ||
                     explain_failure(builder, file));
    free(bytes);
    return ok;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const SvgElement *const *)a)->id, (*(const SvgElement *const *)b)->id);
}

static bool index_ids(SvgTree *tree, size_t elements, AsError *error) {
    tree->by_id = (const SvgElement **)calloc(elements + 1, sizeof(SvgElement *));
    if (!tree->by_id || !tree->css) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    for (const SvgElement *element = tree->root; element; element = element->next) {
        if (element->id) {
            tree->by_id[tree->id_count++] = element;
        }
    }
    qsort((void *)tree->by_id, tree->id_count, sizeof(SvgElement *), compare_ids);
    return true;
}

bool svg_tree_read(SvgTree *tree, FILE *stream, const char *file, AsError *error) {
    *tree = (SvgTree){0};
    size_t css_size = 0;
    FILE *text = text_stream_open(stream, error);
    if (!text) {
        return blame_origin((Origin){file, 0}, error);
    }
    // The text is decoded already, whatever encoding it declares.
    Builder builder = {.parser = XML_ParserCreateNS("UTF-8", ' '),
                       .tree = tree,
                       .css = open_memstream(&tree->css, &css_size),
                       .error = error};
    const bool ok = builder.parser && builder.css ? parse(&builder, text, file)
                                                  : as_fail(error, AS_FAILED, "out of memory");
    XML_ParserFree(builder.parser);
    (void)fclose(text);
    if (builder.css) {
        (void)fclose(builder.css);
    }
    return ok && index_ids(tree, builder.elements, error);
}

void svg_tree_free(SvgTree *tree) {
    while (tree->root) {
        SvgElement *next = tree->root->next;
        free(tree->root);
        tree->root = next;
    }
    free((void *)tree->by_id);
    free(tree->css);
}

const SvgElement *svg_tree_find(const SvgTree *tree, const char *id, size_t length) {
    size_t low = 0;
    for (size_t high = tree->id_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (strncmp(tree->by_id[middle]->id, id, length) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const SvgElement *found = low < tree->id_count ? tree->by_id[low] : NULL;
    return found && strncmp(found->id, id, length) == 0 && !found->id[length] ? found : NULL;
}
