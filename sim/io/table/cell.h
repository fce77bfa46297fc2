// The number in a table's cell.
#pragma once

#include "sim/io/table/units.h"

typedef struct CellNumber {
    double value;
    Unit unit;             // written after it, or NO_UNIT
    char mark;             // its decimal point or comma, or 0
    bool may_be_thousands; // written as 1,234 or 1.234 is
} CellNumber;

// Takes either decimal mark, spaces between thousands, and a unit of the quantity, or of any.
bool table_cell_number(const char *text, Quantity quantity, CellNumber *number);
long double table_cell_digits(const char *text); // of a cell that is a number, without its unit
bool table_cell_is_number(const char *text);
