#include "sim/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool as_fail(AsError *error, AsStatus status, const char *format, ...) {
    AsError filled = {.status = status, .can = AS_NO_CAN};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled; // last, so that the old message may be one of the arguments
    return false;
}

bool as_refuse(AsError *error, const char *section, int can, const char *key, const char *format,
               ...) {
    AsError filled = {.status = AS_BAD_INPUT, .section = section, .key = key, .can = can};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
    return false;
}
