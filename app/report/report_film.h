// The report's section on the film on the paper: its figures, a histogram and cross-sections.
#pragma once

#include "app/report/chart.h"
#include "app/report/html.h"
#include "sim/measure/result.h"

#define HISTOGRAM_BINS 40

typedef struct Histogram {
    double bin_um;
    double area[HISTOGRAM_BINS], all_area;
    double faint_area; // that the bins leave out
} Histogram;

Histogram histogram_start(const FilmSpec *spec, const Readings *readings);
void histogram_add(Histogram *histogram, double film_um, double area);
void report_histogram(FILE *page, const FilmSpec *spec, const Histogram *histogram);

ChartBand report_specification(const FilmSpec *spec);

// Rows for a table of two columns.
void report_reading_rows(HtmlTable *table, const FilmSpec *spec, const Readings *readings);

bool report_film(FILE *page, const Result *result, AsError *error);
