// Turns the rows of a size table, in whichever form they come, into volume below a diameter.
#pragma once

#include "sim/formats/sizes/header.h"

typedef struct SizeEntry {
    double lower_um, upper_um; // equal unless the table gives both edges
    double share;
} SizeEntry;

typedef enum BinMark {
    MARK_MIDDLE,
    MARK_LOWER,
    MARK_UPPER,
    MARK_BOTH
} BinMark;

typedef struct SizeTable {
    SizeEntry *entries; // by rising size; at least one
    size_t count;
    BinMark mark;
    ShareForm form;
    bool by_number, in_percent;
    bool is_density; // the shares are for equal steps of the diameter's logarithm
} SizeTable;

// Shares that only rise, or only fall, with `whole` at one end.
bool size_table_looks_cumulative(const SizeTable *table, double whole);

// How far a size lies from the median of a table of bins, in widths of the median's bin.
double size_curve_bins_from_median(const SizeTable *table, double size_um);

// Sets the can's size table, which the caller frees. `file` is for the warnings.
bool size_curve_make(const SizeTable *table, const char *file, AsCanDef *can, Warnings *warnings,
                     AsError *error);
