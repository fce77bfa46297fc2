// Statistics, colour arithmetic and the tables of tests/data, for judging results.
#pragma once

#include <stddef.h>

// The larger of the two. Unlike fmax it keeps a NaN, so that one cannot hide in a running maximum.
double worst_of(double a, double b);

// These two sort the values.
double quantile(double *values, size_t count, double share);
double middle_90_width(double *values, size_t count);

// Fails unless the pairs could be independent and uniform from 0 to 1 (chi-squared, 16 by 16 bins).
void assert_uniform_pairs(const double *first, const double *second, size_t count);

double linear_of_level(double srgb_level);
double level_of_linear(double linear);

#define TABLE_MOST_ROWS 32
#define TABLE_MOST_COLUMNS 8

// A plain CSV file, less its `#` lines and its header.
typedef struct Table {
    char cells[TABLE_MOST_ROWS][TABLE_MOST_COLUMNS][32];
    int rows;
} Table;

Table table_read(const char *path);
double table_number(const Table *table, int row, int column);
