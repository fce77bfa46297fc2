// Colours written as #rrggbb or by name.
#ifndef APP_COLOR_TEXT_H
#define APP_COLOR_TEXT_H

#include "sim/sim.h"

bool color_from_text(const char *text, AsColor *color);
void color_append_names(char *text, size_t size);

#endif
