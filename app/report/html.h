// The parts of a self-contained page. Every text given to these is escaped, and a failed write is
// left in the stream's error flag.
#pragma once

#include "sim/io/text.h"
#include "sim/scene/state.h"

#include <stdio.h>

// <tag class="style">text</tag>; the style may be NULL. Paragraphs have "note" for small print.
__attribute__((format(printf, 4, 5))) void html_element(FILE *page, const char *tag,
                                                        const char *style, const char *format, ...);

void html_begin_page(FILE *page, const char *title, const char *subtitle);
void html_end_page(FILE *page);

// A box with a style: "tiles" for html_tile, or "columns" for figures and tables side by side.
void html_begin_box(FILE *page, const char *style);
void html_end_box(FILE *page);

// A headline figure.
void html_tile(FILE *page, const char *label, const char *value, const char *unit,
               const char *note);

// Give the cells row by row. The first of a row is its heading. Wide tables scroll.
typedef struct HtmlTable {
    FILE *page;
    int columns, cells;
    const char *swatch; // if set, the next cell starts with a square of this CSS colour
} HtmlTable;
HtmlTable html_begin_table(FILE *page, const char *const *headings, int columns); // may be NULL
__attribute__((format(printf, 2, 3))) void html_cell(HtmlTable *table, const char *format, ...);
void html_end_table(const HtmlTable *table);

// A figure for people: this many significant digits, with no exponent, and a dash for NaN.
typedef struct Figure {
    char text[48];
} Figure;
Figure figure(double value, int digits);
Figure percent(double share); // to a tenth, or finer where that would read as all or nothing
const char *air_in_words(const AsSimDef *def, AsAirModel used);

void html_illustrative(FILE *page, const AsScene *scene); // says so, unless the cans are calibrated
void html_warnings(FILE *page, const Warnings *warnings); // a section, if there are any
bool html_config(FILE *page, const AsScene *scene, AsError *error); // config_write, as a block
