// Files have decimal points, whatever the locale of the program that the library is in. So each
// public function that reads or writes text starts with IN_C_LOCALE, which holds for its own thread
// until it returns.
#pragma once

#include <locale.h>

static inline void restore_locale(const locale_t *before) {
    freelocale(uselocale(*before));
}

#define IN_C_LOCALE                                                                                \
    __attribute__((cleanup(restore_locale), unused)) const locale_t callers_locale =               \
        uselocale(newlocale(LC_ALL_MASK, "C", NULL))
