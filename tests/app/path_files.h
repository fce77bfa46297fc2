// Loads a scene whose one can follows a path file with the given text.
#pragma once

#include "sim/scene.h"
#include "tests/support/check.h"

// `keys` are further lines of the can's section. The result is valid until the next call.
const AsCanDef *path_load(const char *text, const char *keys);
void path_assert_refused(const char *text, const char *keys, const char *words);

const char *path_warnings(void); // of the latest load, joined
AsVector path_fan(size_t row);
int path_forget(void **state); // a group's teardown

void assert_near(AsVector actual, AsVector expected, double tolerance);
