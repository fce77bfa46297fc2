// Settles whether a lone column of sizes lists the bins' lower edges, middles or upper edges. Half
// a bin is 6 % of a diameter in a fine table, and 40 % in a coarse one.
#pragma once

#include "sim/formats/sizes/curve.h"

typedef struct MarkClues {
    const TablePlace *sizes, *shares;   // their headings
    double median_um;                   // as the file states it, or 0
    bool needs_median;                  // as nothing else says what the file's numbers are
    bool first_is_empty, last_is_empty; // the shares of the smallest and the largest size
} MarkClues;

// Sets the table's mark, or says what is ambiguous. `file` is for the warnings.
bool size_marks_settle(SizeTable *table, const MarkClues *clues, const char *file,
                       Warnings *warnings, AsError *error);
