// Finds a CSV table's header, and with it the separator and the place and unit of each column.
//
// A header may have several rows, such as names over units, with titles above them. So each row in
// turn is tried as the header's last: a field's heading is its cell there, joined with as many of
// the cells above as make sense. The header is the first with all that is needed, and numbers
// below.
#pragma once

#include "sim/io/table/file.h"
#include "sim/io/table/heading.h"

#define MAX_HEADING_BYTES 160

typedef struct TablePlace {
    int field;       // or NO_COLUMN
    Heading heading; // with the unit that a title states, if it has none itself
    char text[MAX_HEADING_BYTES];
    char repeat[MAX_HEADING_BYTES]; // a second heading for the same column, or empty
} TablePlace;

typedef struct TableHeader {
    unsigned char separator;
    long line, last_line;
    int field_count;
    TablePlace places[MAX_TABLE_COLUMNS]; // of the definition's columns
    char ignored[200];                    // the headings of the other fields
} TableHeader;

typedef struct TableDef {
    const TableColumn *columns;
    int column_count;
    // These may be NULL. Headings are then read by name, and the required columns are enough.
    Heading (*read_heading)(const char *text);
    bool (*is_enough)(const TableHeader *header);
    const char *advice;   // with is_enough, for when no header is enough
    bool may_have_footer; // rows of words below the numbers end the table
} TableDef;

bool table_has(const TableHeader *header, int column);

// Leaves the file at the header's last line, or at the line to blame.
bool table_find_header(TableFile *file, const TableDef *def, TableHeader *header, AsError *error);

// For a header that was made without table_find_header: takes units from the rows up to its last
// line.
bool table_take_units(const TableFile *file, const TableDef *def, TableHeader *header,
                      AsError *error);

// Refuses a column that comes twice, or whose unit is unknown.
bool table_check_column(const TableDef *def, const TableHeader *header, int column, AsError *error);
