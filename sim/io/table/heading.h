// What a reader wants of a table, and how one heading is matched with that.
#pragma once

#include "sim/io/table/units.h"

#define MAX_TABLE_COLUMNS 40
#define NO_COLUMN (-1)

typedef struct TableColumn {
    const char *name;  // for messages
    const char *names; // that a heading may start with: in lower case, with spaces between
    Unit unit;         // values are converted to it, and are in it if the file states none
    bool needs_unit;   // the file must state one
    bool is_required;
    bool is_switch; // also takes words such as TRUE and off
    bool is_clock;  // also kept with more digits than a double has; one column at most
} TableColumn;

// Of two headings for one column, the later in this list is taken.
typedef enum Match {
    MATCH_NONE,
    MATCH_BAD_UNIT,
    MATCH_LIKELY,
    MATCH_OTHER_UNIT,
    MATCH_EXACT
} Match;

typedef struct Heading {
    Match match;
    int column;     // NO_COLUMN with a match: it is understood, and is about something else
    Unit unit;      // or NO_UNIT
    unsigned words; // for a reader with a wording of its own
} Heading;

// Reads a name and a unit, as in "x", "x_mm", "X [in]", "t/ms" or "Transfer efficiency (%)".
Heading table_heading_by_name(const char *text, const TableColumn *columns, int count);
