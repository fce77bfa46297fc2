#include "tests/support/check.h"

#include <math.h>

void check_between(double actual, double low, double high, const char *text, const char *file,
                   int line) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.9g, not from %.9g to %.9g\n", text, actual, low, high);
        _fail(file, line);
    }
}

void check_close(double actual, double expected, double tolerance, double share, const char *text,
                 const char *file, int line) {
    const double allowed = tolerance + share * fabs(expected);
    if (!(fabs(actual - expected) <= allowed)) {
        print_error("%s is %.9g, not %.9g within %.3g\n", text, actual, expected, allowed);
        _fail(file, line);
    }
}

void check_ok(bool succeeded, const AsError *error, const char *file, int line) {
    if (!succeeded) {
        print_error("%s\n", error->message);
        _fail(file, line);
    }
}

void skip_if_sanitized(void) {
    if (SANITIZED) {
        skip();
    }
}
