#include "sim/formats/sizes/marks.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"

#include <math.h>

// The readings' medians lie half a bin apart. A stated one must be within this many bins of one.
#define MEDIAN_TOLERANCE 0.125

#define HOW_TO_SAY "write lower_um, middle_um or upper_um as their heading"

static bool settle_by_median(SizeTable *table, double median_um) {
    for (BinMark mark = MARK_MIDDLE; mark <= MARK_UPPER && median_um > 0; mark++) {
        SizeTable trial = *table;
        trial.mark = mark;
        if (fabs(size_curve_bins_from_median(&trial, median_um)) <= MEDIAN_TOLERANCE) {
            table->mark = mark;
            return true;
        }
    }
    return false;
}

static bool refuse(const char *reason, AsError *error) {
    return as_fail(error, AS_BAD_INPUT,
                   "cannot tell whether the sizes are the bins' lower edges, middles or upper "
                   "edges%s; " HOW_TO_SAY,
                   reason);
}

bool size_marks_settle(SizeTable *table, const MarkClues *clues, const char *file,
                       Warnings *warnings, AsError *error) {
    const unsigned of_sizes = clues->sizes->heading.words, of_shares = clues->shares->heading.words;
    if (of_sizes & SAYS_MIDDLE || table->count == 1 || settle_by_median(table, clues->median_um)) {
        return true;
    }
    if (clues->needs_median) {
        return refuse(", as none of those gives the median that the file states", error);
    }
    if (clues->first_is_empty) {
        return refuse(", as the empty share of the smallest may mean 0, or that no bin ends there",
                      error);
    }
    // Malvern lists one edge more than there are bins, and gives the last no share.
    const bool sounds_like_edges =
        of_shares & (SAYS_BETWEEN | SAYS_DENSITY | SAYS_CHANNEL) && !(of_shares & SAYS_BIN);
    const bool is_malvern = sounds_like_edges && of_sizes & SAYS_SIZE &&
                            !(of_shares & SAYS_CHANNEL) &&
                            table->entries[table->count - 1].share == 0;
    if (is_malvern || clues->last_is_empty) {
        table->mark = MARK_LOWER;
    } else if (sounds_like_edges) {
        return refuse("", error);
    }
    const bool is_stated =
        is_malvern ? !(of_shares & SAYS_DENSITY)
                   : table->mark == MARK_MIDDLE && text_same(clues->sizes->text, "diameter_um");
    if (!is_stated) {
        warnings_add(
            warnings, "%s: the sizes are taken for the bins' %s; to say what they are, " HOW_TO_SAY,
            input_name_to_show(file), table->mark == MARK_LOWER ? "lower edges" : "middles");
    }
    return true;
}
