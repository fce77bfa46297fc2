// Reads named columns of numbers from CSV as spreadsheets and instruments save it: any common
// separator, decimal commas, any units, columns in any order, and titles, comments and empty rows.
#pragma once

#include "sim/io/table/header.h"
#include "sim/io/warnings.h"

// The arrays follow the definition's columns.
typedef struct TableRow {
    bool has_column[MAX_TABLE_COLUMNS];
    double values[MAX_TABLE_COLUMNS];         // in the column's unit; NaN if empty or missing
    Unit written_in[MAX_TABLE_COLUMNS];       // by the cell or its heading, or NO_UNIT
    bool may_be_thousands[MAX_TABLE_COLUMNS]; // written as 1,234 or 1.234 is
    long double clock; // that column's number as written: nanoseconds since 1970 take 19 digits
} TableRow;

typedef struct TableVisitor {
    bool (*visit)(void *context, const TableRow *row, AsError *error);
    void *context;
} TableVisitor;

// A table without rows is an error, and columns that are not asked for bring a warning. Errors,
// also the visitor's, get the file's name and the line.
bool table_read(FILE *stream, const char *name, const TableDef *def, TableVisitor visitor,
                Warnings *warnings, AsError *error);

// The part of that which follows table_find_header. It leaves the file at the line to blame.
bool table_read_rows(TableFile *file, const char *name, const TableDef *def,
                     const TableHeader *header, TableVisitor visitor, Warnings *warnings,
                     AsError *error);
