#include "sim/io/table/cell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LONGEST_NUMBER 400 // a double printed in full has over 300 digits

static bool may_be_thousands(const char *text) {
    text += *text == '-' || *text == '+';
    const size_t digits = strspn(text, DIGITS);
    return *text != '0' && digits >= 1 && digits <= 3 && text[digits] == '.' &&
           strspn(text + digits + 1, DIGITS) == 3 && !text[digits + 4];
}

static bool parts_thousands(const char *at) {
    return (*at == ' ' || *at == '\'') && isdigit((unsigned char)at[-1]) &&
           strspn(at + 1, DIGITS) == 3;
}

// Copies the number that the text starts with as strtod wants it, and returns what follows.
static const char *copy_number(const char *text, char copy[LONGEST_NUMBER + 1], char *mark) {
    size_t length = 0;
    for (; *text && length < LONGEST_NUMBER; text++) {
        if (*text == '.' || *text == ',') {
            *mark = *text;
            copy[length++] = '.';
        } else if (isdigit((unsigned char)*text) || strchr("+-eE", *text)) {
            copy[length++] = *text;
        } else if (length == 0 || *mark || !parts_thousands(text)) {
            break;
        }
    }
    copy[length] = '\0';
    return text;
}

bool table_cell_number(const char *text, Quantity quantity, CellNumber *number) {
    *number = (CellNumber){0};
    char copy[LONGEST_NUMBER + 1];
    const char *rest = copy_number(text, copy, &number->mark);
    rest += strspn(rest, " ");
    number->unit = *rest ? unit_named((Word){rest, strlen(rest)}, quantity) : NO_UNIT;
    number->may_be_thousands = may_be_thousands(copy);
    return (!*rest || number->unit != NO_UNIT) && text_to_real(copy, &number->value);
}

long double table_cell_digits(const char *text) {
    char copy[LONGEST_NUMBER + 1], mark = 0;
    copy_number(text, copy, &mark);
    return strtold(copy, NULL);
}

bool table_cell_is_number(const char *text) {
    CellNumber number;
    return table_cell_number(text, ANY_QUANTITY, &number);
}
