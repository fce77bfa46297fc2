// Colours written as #rrggbb or by name.
#pragma once

#include "sim/sim.h"

#define MAX_PALETTE_COLORS 20

typedef struct Palette {
    AsColor colors[MAX_PALETTE_COLORS];
    int count;
} Palette;

typedef struct ColorText {
    char text[sizeof "#rrggbb"];
} ColorText;

ColorText color_to_text(AsColor color);
bool palette_from_text(const char *text, Palette *palette); // separated by spaces or commas
bool color_from_text(const char *text, AsColor *color);
const char *color_name(int number); // NULL past the last one
void color_append_names(char *text, size_t size);
