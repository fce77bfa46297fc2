// A chart with its caption and key, as SVG in a page of html.h. Texts are escaped.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum SeriesStyle {
    SERIES_LINE,
    SERIES_DOTS, // joined by a line
    SERIES_BARS, // bar i lies from x[i] to x[i + 1], so x has one more number than y
} SeriesStyle;

typedef struct Series {
    const char *name;    // for the key; may be NULL
    const double *x, *y; // joined in the order given; a NaN leaves a gap
    int count;
    SeriesStyle style;
    const double *error; // of each y, for dots; may be NULL
} Series;

// A shaded range, such as a specification.
typedef struct ChartBand {
    const char *name; // NULL is no band
    double low, high;
} ChartBand;

typedef struct ChartAxis {
    const char *label;
    bool from_zero;
    bool logarithmic;
    ChartBand band;
    const char *const *names; // words in place of the numbers 0, 1, 2, ...; may be NULL
    int name_count;
} ChartAxis;

typedef struct Chart {
    const char *title;
    ChartAxis x, y;
    const Series *series;
    int series_count;
} Chart;

void chart_write(FILE *page, const Chart *chart);
