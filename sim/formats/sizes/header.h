// What the headings of a droplet size table mean, from the words that instruments use for them.
#pragma once

#include "sim/io/table/reader.h"

typedef enum ShareForm {
    SHARE_UNDER,
    SHARE_OVER,
    SHARE_CUMULATIVE, // either of those
    SHARE_IN_BIN,
    SHARE_FORMS
} ShareForm;

// Diameters are in micrometres, and percentages become fractions.
enum {
    SIZE_DIAMETER,
    SIZE_LOWER,
    SIZE_UPPER,
    SIZE_VOLUME, // this and the next two plus a ShareForm
    SIZE_NUMBER = SIZE_VOLUME + SHARE_FORMS,
    SIZE_SHARE = SIZE_NUMBER + SHARE_FORMS, // the heading does not say of what
    SIZE_COLUMNS = SIZE_SHARE + SHARE_FORMS
};

// What a heading's words say, as in Heading.words.
enum {
    SAYS_DIAMETER = 1 << 0,
    SAYS_SIZE = 1 << 1,
    SAYS_LOWER = 1 << 2,
    SAYS_MIDDLE = 1 << 3,
    SAYS_UPPER = 1 << 4,
    SAYS_BIN = 1 << 5,
    ABOUT_SIZES = (1 << 6) - 1, // those above; the next are about shares

    SAYS_VOLUME = 1 << 6,
    SAYS_NUMBER = 1 << 7,
    SAYS_UNDER = 1 << 8,
    SAYS_OVER = 1 << 9,
    SAYS_CUMULATIVE = 1 << 10,
    SAYS_PERCENT = 1 << 11,
    SAYS_SHARE = 1 << 12,
    SAYS_SIEVED = 1 << 13,  // by mass, unless something else is said
    SAYS_BETWEEN = 1 << 14, // as Malvern does, which lists the bins' edges
    SAYS_CHANNEL = 1 << 15, // as others do that list edges
    SAYS_DENSITY = 1 << 16,
    SAYS_AMOUNT = 1 << 17,

    SAYS_OTHER = 1 << 18, // such as radius or area
    SAYS_UNKNOWN = 1 << 19
};

typedef struct SizeWords {
    unsigned says;
    Unit length; // or NO_UNIT
} SizeWords;

SizeWords size_words_of(const char *heading);
void size_words_write(SizeWords words, FILE *stream); // a heading that says the same

extern const TableDef size_table_def;
