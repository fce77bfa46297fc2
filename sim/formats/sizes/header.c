#include "sim/formats/sizes/header.h"

#include <string.h>

// In ISO 9276, Q3 is the volume undersize and Q0 the number.
static const struct {
    const char *words;
    unsigned says;
} meanings[] = {
    {"diameter diameters diam dia d dp x", SAYS_DIAMETER},
    {"size sizes", SAYS_SIZE},
    {"lower low min dmin from start xu", SAYS_LOWER},
    {"middle centre center mid midpoint xm", SAYS_MIDDLE},
    {"upper high max dmax to end xo x0", SAYS_UPPER},
    {"bin bins class classes channel band", SAYS_BIN},
    {"volume vol v mass weight wt dq3 p3", SAYS_VOLUME},
    {"number num n count counts dq0 p0", SAYS_NUMBER},
    {"under < undersize below finer", SAYS_UNDER},
    {"over > oversize above coarser", SAYS_OVER},
    {"cumulative cum cdf", SAYS_CUMULATIVE},
    {"% percent percentage pct", SAYS_PERCENT},
    {"share fraction frac frequency freq diff differential", SAYS_SHARE},
    {"between in", SAYS_BETWEEN},
    {"chan q", SAYS_CHANNEL},
    {"density", SAYS_DENSITY},
    {"g mg kg ml", SAYS_AMOUNT},
    {"q3", SAYS_VOLUME | SAYS_UNDER},
    {"q0", SAYS_NUMBER | SAYS_UNDER},
    {"passing pass", SAYS_UNDER | SAYS_SIEVED},
    {"radius r area surface intensity length width error sd std dev", SAYS_OTHER},
    {"edge edges limit bound droplet droplets drop drops particle particles of by relative amount "
     "distribution result user",
     0},
};

#define SHARE(title)                                                                               \
    { .name = (title), .unit = UNIT_FRACTION }

static const TableColumn columns[SIZE_COLUMNS] = {
    [SIZE_DIAMETER] = {.name = "diameter", .unit = UNIT_UM},
    [SIZE_LOWER] = {.name = "lower", .unit = UNIT_UM},
    [SIZE_UPPER] = {.name = "upper", .unit = UNIT_UM},
    [SIZE_VOLUME + SHARE_UNDER] = SHARE("volume_under"),
    [SIZE_VOLUME + SHARE_OVER] = SHARE("volume_over"),
    [SIZE_VOLUME + SHARE_CUMULATIVE] = SHARE("cumulative_volume"),
    [SIZE_VOLUME + SHARE_IN_BIN] = SHARE("volume"),
    [SIZE_NUMBER + SHARE_UNDER] = SHARE("number_under"),
    [SIZE_NUMBER + SHARE_OVER] = SHARE("number_over"),
    [SIZE_NUMBER + SHARE_CUMULATIVE] = SHARE("cumulative_number"),
    [SIZE_NUMBER + SHARE_IN_BIN] = SHARE("number"),
    [SIZE_SHARE + SHARE_UNDER] = SHARE("undersize"),
    [SIZE_SHARE + SHARE_OVER] = SHARE("oversize"),
    [SIZE_SHARE + SHARE_CUMULATIVE] = SHARE("cumulative"),
    [SIZE_SHARE + SHARE_IN_BIN] = SHARE("share"),
};

static unsigned meaning_of(Word word) {
    for (int i = 0; i < COUNT_OF(meanings); i++) {
        if (word_is_among(word, meanings[i].words)) {
            return meanings[i].says;
        }
    }
    return SAYS_UNKNOWN;
}

SizeWords size_words_of(const char *heading) {
    SizeWords words = {0};
    bool has_in = false;
    for (Word word; !(words.says & SAYS_UNKNOWN) && text_next_word(&heading, &word);) {
        const unsigned says = meaning_of(word);
        const Unit length = says == SAYS_UNKNOWN ? unit_named(word, QUANTITY_LENGTH) : NO_UNIT;
        if (length != NO_UNIT && (words.length == NO_UNIT || words.length == length)) {
            words.length = length;
        } else {
            words.says |= says;
        }
        has_in = has_in || word_is_among(word, "in");
    }
    // "d [in]" is in inches, unlike "d in mm" and "% volume in".
    const unsigned others = words.says & ~(unsigned)SAYS_BETWEEN;
    if (has_in && words.length == NO_UNIT && others && !(others & ~(unsigned)ABOUT_SIZES)) {
        words.length = UNIT_IN;
    }
    return words;
}

void size_words_write(SizeWords words, FILE *stream) {
    for (int i = 0; i < COUNT_OF(meanings); i++) {
        const unsigned says = meanings[i].says;
        const bool is_single = (says & (says - 1)) == 0;
        if (says && (words.says & says) == says && (is_single || says & SAYS_SIEVED)) {
            (void)fprintf(stream, "%.*s ", (int)strcspn(meanings[i].words, " "), meanings[i].words);
        }
    }
    (void)fputs(unit_symbol(words.length), stream);
}

static int size_column(unsigned says) {
    switch (says & ~(unsigned)(SAYS_DIAMETER | SAYS_SIZE | SAYS_BIN | SAYS_BETWEEN | SAYS_SHARE)) {
    case 0:
    case SAYS_MIDDLE:
        return SIZE_DIAMETER;
    case SAYS_LOWER:
        return SIZE_LOWER;
    case SAYS_UPPER:
        return SIZE_UPPER;
    default:
        return NO_COLUMN;
    }
}

static int share_column(unsigned says) {
    const unsigned basis = says & (SAYS_VOLUME | SAYS_NUMBER);
    const unsigned form = says & (SAYS_UNDER | SAYS_OVER | SAYS_CUMULATIVE);
    const bool is_about_sizes = says & (SAYS_DIAMETER | SAYS_SIZE) && form != SAYS_UNDER &&
                                form != SAYS_OVER; // "under size" is not
    if (is_about_sizes || says & (SAYS_LOWER | SAYS_MIDDLE | SAYS_UPPER) ||
        basis == (SAYS_VOLUME | SAYS_NUMBER) || !(says & ~(unsigned)(SAYS_BIN | SAYS_BETWEEN)) ||
        (form && says & (SAYS_DENSITY | SAYS_AMOUNT))) {
        return NO_COLUMN;
    }
    int first = basis == SAYS_VOLUME ? SIZE_VOLUME : SIZE_NUMBER;
    first = basis ? first : SIZE_SHARE;
    if (form & SAYS_UNDER) {
        return form & SAYS_OVER ? NO_COLUMN : first + SHARE_UNDER;
    }
    if (form & SAYS_OVER) {
        return first + SHARE_OVER;
    }
    return first + (form ? SHARE_CUMULATIVE : SHARE_IN_BIN);
}

// A "bin number" counts rows. A density that is no percentage may be for each micrometre or for
// each step of the logarithm.
static bool is_about_something_else(SizeWords words) {
    return words.says & SAYS_OTHER || words.says == (SAYS_BIN | SAYS_NUMBER) ||
           (words.says & SAYS_DENSITY && (!(words.says & SAYS_PERCENT) || words.length != NO_UNIT));
}

// A word too many may change everything, so one that is unknown makes the heading unknown.
static Heading read_heading(const char *text) {
    const SizeWords words = size_words_of(text);
    Heading heading = {MATCH_NONE, NO_COLUMN, words.length, words.says};
    if (words.says & SAYS_UNKNOWN) {
        return heading;
    }
    if (is_about_something_else(words)) {
        heading.match = MATCH_EXACT;
        return heading;
    }
    if (words.length != NO_UNIT) {
        heading.column = size_column(words.says);
    } else {
        heading.column = share_column(words.says);
        heading.unit = words.says & SAYS_PERCENT ? UNIT_PERCENT : NO_UNIT;
    }
    if (heading.column != NO_COLUMN) { // beside Q3, q3 is its density
        heading.match = text_starts_with(text, "q3") || text_starts_with(text, "q0") ? MATCH_LIKELY
                                                                                     : MATCH_EXACT;
    }
    return heading;
}

static bool is_enough(const TableHeader *header) {
    bool has_size = false, has_share = false;
    for (int i = 0; i < SIZE_COLUMNS; i++) {
        *(i < SIZE_VOLUME ? &has_size : &has_share) |= table_has(header, i);
    }
    return has_size && has_share;
}

const TableDef size_table_def = {
    .columns = columns,
    .column_count = SIZE_COLUMNS,
    .read_heading = read_heading,
    .is_enough = is_enough,
    .advice = "the header must name the sizes with their unit (diameter_um, or the bins' lower_um "
              "and upper_um; also in m, cm, mm, nm, in or ft) and say what the shares are of: "
              "volume or number for each bin, or volume_under, volume_over, number_under or "
              "number_over if they are cumulative",
    .may_have_footer = true,
};
