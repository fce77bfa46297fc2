// Colours written as #rrggbb or by name.
#pragma once

#include "sim/sim.h"

bool color_from_text(const char *text, AsColor *color);
void color_append_names(char *text, size_t size);
