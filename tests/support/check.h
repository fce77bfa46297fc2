// cmocka, with assertions for real numbers. cmocka's own assert_float_equal lets a NaN pass.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/sim.h"

// TEST(name) { ... } defines what cmocka_unit_test(name) runs.
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define assert_between(actual, low, high)                                                          \
    check_between((double)(actual), (double)(low), (double)(high), #actual, __FILE__, __LINE__)
#define assert_close(actual, expected, tolerance)                                                  \
    check_close((double)(actual), (double)(expected), tolerance, 0, #actual, __FILE__, __LINE__)
// The tolerance is a share of the expected value.
#define assert_relative(actual, expected, share)                                                   \
    check_close((double)(actual), (double)(expected), 0, share, #actual, __FILE__, __LINE__)

// For a library call that takes an AsError: a failure shows its message.
#define assert_ok(call, error) check_ok(call, error, __FILE__, __LINE__)

// The first line of a slow test whose code quicker tests also reach.
void skip_if_sanitized(void);

void check_between(double actual, double low, double high, const char *text, const char *file,
                   int line);
void check_close(double actual, double expected, double tolerance, double share, const char *text,
                 const char *file, int line);
void check_ok(bool succeeded, const AsError *error, const char *file, int line);
