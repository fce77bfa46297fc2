#include "sim/io/table/units.h"

#include <math.h>
#include <string.h>

// Instruments and spreadsheets write µ and ° in code pages that a file does not name, so these
// signs often arrive unreadable. No other unit starts with a sign beyond ASCII.
#define MICRO(rest) "u" rest " µ" rest " μ" rest " Μ" rest " ?" rest " " UNREADABLE rest
#define METRE(prefix) " " prefix "metre " prefix "metres " prefix "meter " prefix "meters"

// Sizes are whole numbers where they can be, so that their ratios are exact.
static const struct {
    const char *symbol, *spellings;
    Quantity quantity;
    double size;
} units[UNITS] = {
    [NO_UNIT] = {"", "", ANY_QUANTITY, 1},
    [UNIT_M] = {"m", METRE(""), QUANTITY_LENGTH, 1e9},
    [UNIT_CM] = {"cm", METRE("centi"), QUANTITY_LENGTH, 1e7},
    [UNIT_MM] = {"mm", METRE("milli"), QUANTITY_LENGTH, 1e6},
    [UNIT_UM] = {"um", MICRO("m") " " UNREADABLE UNREADABLE "m micron microns" METRE("micro"),
                 QUANTITY_LENGTH, 1e3},
    [UNIT_NM] = {"nm", METRE("nano"), QUANTITY_LENGTH, 1},
    [UNIT_MIL] = {"mil", "mils thou", QUANTITY_LENGTH, 254e2},
    [UNIT_IN] = {"in", "inch inches \"", QUANTITY_LENGTH, 254e5},
    [UNIT_FT] = {"ft", "foot feet", QUANTITY_LENGTH, 3048e5},
    [UNIT_S] = {"s", "sec secs second seconds", QUANTITY_TIME, 1e9},
    [UNIT_MS] = {"ms", "msec millisecond milliseconds", QUANTITY_TIME, 1e6},
    [UNIT_US] = {"us", MICRO("s") " usec microsecond microseconds", QUANTITY_TIME, 1e3},
    [UNIT_NS] = {"ns", "nsec nanosecond nanoseconds", QUANTITY_TIME, 1},
    [UNIT_MIN] = {"min", "minute minutes", QUANTITY_TIME, 60e9},
    [UNIT_H] = {"h", "hr hour hours", QUANTITY_TIME, 3600e9},
    [UNIT_DEG] = {"deg", "degree degrees ° º " UNREADABLE, QUANTITY_ANGLE, 10},
    [UNIT_RAD] = {"rad", "radian radians", QUANTITY_ANGLE, 1800 / M_PI},
    [UNIT_MRAD] = {"mrad", "", QUANTITY_ANGLE, 1.8 / M_PI},
    [UNIT_GON] = {"gon", "", QUANTITY_ANGLE, 9},
    [UNIT_TURN] = {"turn", "turns rev", QUANTITY_ANGLE, 3600},
    [UNIT_FRACTION] = {"fraction", "frac", QUANTITY_SHARE, 100},
    [UNIT_PERCENT] = {"%", "percent percentage pct", QUANTITY_SHARE, 1},
    [UNIT_M_S] = {"m/s", "m/sec mps", QUANTITY_SPEED, 6e7},
    [UNIT_CM_S] = {"cm/s", "cm/sec", QUANTITY_SPEED, 6e5},
    [UNIT_MM_S] = {"mm/s", "mm/sec mmps", QUANTITY_SPEED, 6e4},
    [UNIT_IN_S] = {"in/s", "in/sec inch/s inch/sec ips", QUANTITY_SPEED, 1524e3},
    [UNIT_FT_S] = {"ft/s", "ft/sec", QUANTITY_SPEED, 18288e3},
    [UNIT_M_MIN] = {"m/min", "", QUANTITY_SPEED, 1e6},
    [UNIT_CM_MIN] = {"cm/min", "", QUANTITY_SPEED, 1e4},
    [UNIT_MM_MIN] = {"mm/min", "", QUANTITY_SPEED, 1e3},
    [UNIT_IN_MIN] = {"in/min", "inch/min ipm", QUANTITY_SPEED, 25400},
    [UNIT_G_S] = {"g/s", "g/sec", QUANTITY_FLOW, 3600},
    [UNIT_G_MIN] = {"g/min", "", QUANTITY_FLOW, 60},
    [UNIT_KG_MIN] = {"kg/min", "", QUANTITY_FLOW, 6e4},
    [UNIT_KG_H] = {"kg/h", "kg/hr", QUANTITY_FLOW, 1e3},
    [UNIT_ML_S] = {"mL/s", "ml/sec cc/s", QUANTITY_FLOW, 3600},
    [UNIT_ML_MIN] = {"mL/min", "cc/min ccm cm3/min cm³/min", QUANTITY_FLOW, 60},
    [UNIT_L_MIN] = {"L/min", "", QUANTITY_FLOW, 6e4},
};

// Words that stand beside a unit and change nothing.
static const char fillers[] =
    "unit units all are and position positions pos coordinate coordinates dimensions lengths time "
    "times angle angles";

Quantity unit_quantity(Unit unit) {
    return units[unit].quantity;
}

const char *unit_symbol(Unit unit) {
    return units[unit].symbol;
}

Unit unit_named(Word word, Quantity quantity) {
    for (Unit unit = NO_UNIT + 1; unit < UNITS; unit++) {
        if ((quantity == ANY_QUANTITY ? units[unit].quantity < QUANTITY_SPEED
                                      : quantity == units[unit].quantity) &&
            (word_is_among(word, units[unit].symbol) ||
             word_is_among(word, units[unit].spellings))) {
            return unit;
        }
    }
    return NO_UNIT;
}

// "in" is an inch unless another unit follows it after a space.
static bool is_preposition(Word word, const char *rest) {
    Word next;
    return word_is_among(word, "in") && *rest == ' ' && text_next_word(&rest, &next) &&
           unit_named(next, ANY_QUANTITY) != NO_UNIT;
}

bool units_stated(const char *text, Unit stated[QUANTITIES]) {
    memset(stated, 0, QUANTITIES * sizeof *stated);
    for (Word word; text_next_word(&text, &word);) {
        if (word_is_among(word, fillers) || is_preposition(word, text)) {
            continue;
        }
        const Unit unit = unit_named(word, ANY_QUANTITY);
        Unit *slot = &stated[units[unit].quantity];
        if (unit == NO_UNIT || (*slot != NO_UNIT && *slot != unit)) {
            return false;
        }
        *slot = unit;
    }
    return true;
}

// "_mm_s", "[mm/s]" and "in mm per s" are all mm/s.
static bool rate_stated(const char *text, Quantity quantity, Unit *unit) {
    char name[32] = "";
    for (Word word; text_next_word(&text, &word);) {
        if (!word_is_among(word, fillers) && !word_is_among(word, "per") &&
            !(word_is_among(word, "in") && *text == ' ' && !text_starts_with(text, " per") &&
              !text_starts_with(text, " /"))) {
            text_append(name, sizeof name, "%s%.*s", *name ? "/" : "", (int)word.length, word.text);
        }
    }
    *unit = *name ? unit_named((Word){name, strlen(name)}, quantity) : NO_UNIT;
    return !*name || *unit != NO_UNIT;
}

bool unit_stated(const char *text, Quantity quantity, Unit *unit) {
    if (quantity >= QUANTITY_SPEED) {
        return rate_stated(text, quantity, unit);
    }
    Unit stated[QUANTITIES];
    bool ok = units_stated(text, stated);
    for (Quantity other = ANY_QUANTITY; other < QUANTITIES; other++) {
        ok = ok && (other == quantity || stated[other] == NO_UNIT);
    }
    *unit = ok ? stated[quantity] : NO_UNIT;
    return ok;
}

double unit_convert(double value, Unit from, Unit to) {
    const double from_size = units[from].size, to_size = units[to].size;
    return from_size >= to_size ? value * (from_size / to_size) : value / (to_size / from_size);
}

void units_append_allowed(char *text, size_t size, Quantity quantity) {
    const char *joint = "";
    for (Unit unit = NO_UNIT + 1; unit < UNITS; unit++) {
        if (units[unit].quantity == quantity) {
            const bool is_last = unit + 1 == UNITS || units[unit + 1].quantity != quantity;
            text_append(text, size, "%s%s", is_last ? " or " : joint, units[unit].symbol);
            joint = ", ";
        }
    }
}
