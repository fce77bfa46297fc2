#include "sim/io/table/heading.h"

#include <ctype.h>
#include <string.h>

// `rest` is what follows the column's name.
static Match match_unit(const char *rest, const TableColumn *column, Unit *unit) {
    const bool is_glued = isalnum((unsigned char)*rest); // as in widthcm, but also in tip
    const bool is_bracketed = strcspn(rest, "([") == strspn(rest, " _") && strpbrk(rest, "([");
    const Quantity quantity = unit_quantity(column->unit);
    if (quantity == ANY_QUANTITY) { // a direction may be a length, and a trigger "(on/off)"
        if (!is_glued && unit_stated(rest, QUANTITY_LENGTH, unit)) {
            return MATCH_EXACT;
        }
        return is_bracketed ? MATCH_LIKELY : MATCH_NONE;
    }
    if (!unit_stated(rest, quantity, unit)) {
        return is_glued ? MATCH_NONE : MATCH_BAD_UNIT;
    }
    if (*unit == NO_UNIT && column->needs_unit) {
        return MATCH_NONE;
    }
    if (is_glued) {
        return MATCH_LIKELY;
    }
    return *unit == NO_UNIT || *unit == column->unit ? MATCH_EXACT : MATCH_OTHER_UNIT;
}

Heading table_heading_by_name(const char *text, const TableColumn *columns, int count) {
    Heading best = {.column = NO_COLUMN};
    for (int i = 0; i < count; i++) {
        const char *names = columns[i].names;
        for (Word name; text_next_word(&names, &name);) {
            const char *rest = text_after_name(text, name);
            Heading heading = {.column = i};
            heading.match = rest ? match_unit(rest, &columns[i], &heading.unit) : MATCH_NONE;
            best = heading.match > best.match ? heading : best;
        }
    }
    return best;
}
