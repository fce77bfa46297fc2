// An SVG file's elements. Those of other namespaces, which editors add, are left out.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

#define MAX_SVG_MIB 32
#define MAX_SVG_DEPTH 100
#define MAX_SVG_ELEMENTS 500000

typedef struct SvgElement {
    struct SvgElement *parent, *first_child, *last_child, *next_sibling;
    struct SvgElement *next; // in the file
    const char *id;          // or NULL
    long line;
    size_t size;    // of `strings`
    char strings[]; // the name, then each attribute's name and value
} SvgElement;

typedef struct SvgTree {
    SvgElement *root;
    const SvgElement **by_id; // sorted
    size_t id_count;
    char *css; // all <style> elements together
} SvgTree;

// After a failure, too, free the tree.
bool svg_tree_read(SvgTree *tree, FILE *stream, const char *file, AsError *error);
void svg_tree_free(SvgTree *tree);

const SvgElement *svg_tree_find(const SvgTree *tree, const char *id, size_t length); // or NULL

bool svg_is(const SvgElement *element, const char *name);
const char *svg_name(const SvgElement *element);
const char *svg_attribute(const SvgElement *element, const char *name); // or NULL
