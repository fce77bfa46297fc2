// Filling in an AsError. Each function returns false, for `return as_fail(...)`.
#pragma once

#include "sim/sim.h"

#define AS_NO_CAN (-1)

__attribute__((format(printf, 3, 4))) bool as_fail(AsError *error, AsStatus status,
                                                   const char *format, ...);

// Bad input that one setting is to blame for.
__attribute__((format(printf, 5, 6))) bool as_refuse(AsError *error, const char *section, int can,
                                                     const char *key, const char *format, ...);
