#include "sim/formats/color_text.h"

#include "sim/io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The values are those of CSS.
static const struct {
    const char *name;
    unsigned long rgb;
} named_colors[] = {
    {"black", 0x000000},  {"white", 0xffffff},  {"gray", 0x808080},   {"grey", 0x808080},
    {"silver", 0xc0c0c0}, {"red", 0xff0000},    {"maroon", 0x800000}, {"orange", 0xffa500},
    {"gold", 0xffd700},   {"yellow", 0xffff00}, {"olive", 0x808000},  {"lime", 0x00ff00},
    {"green", 0x008000},  {"teal", 0x008080},   {"cyan", 0x00ffff},   {"blue", 0x0000ff},
    {"navy", 0x000080},   {"purple", 0x800080}, {"violet", 0xee82ee}, {"magenta", 0xff00ff},
    {"pink", 0xffc0cb},   {"brown", 0xa52a2a},  {"beige", 0xf5f5dc},  {"ivory", 0xfffff0},
};

static AsColor unpack(unsigned long rgb) {
    return (AsColor){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb};
}

ColorText color_to_text(AsColor color) {
    ColorText hex;
    (void)snprintf(hex.text, sizeof hex.text, "#%02x%02x%02x", color.r, color.g, color.b);
    return hex;
}

bool color_from_text(const char *text, AsColor *color) {
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        *color = unpack(strtoul(text + 1, NULL, 16));
        return true;
    }
    for (int i = 0; i < COUNT_OF(named_colors); i++) {
        if (text_same(text, named_colors[i].name)) {
            *color = unpack(named_colors[i].rgb);
            return true;
        }
    }
    return false;
}

bool palette_from_text(const char *text, Palette *palette) {
    static const char separators[] = " \t,";
    palette->count = 0;
    while (*(text += strspn(text, separators))) {
        char word[16] = "";
        const size_t length = strcspn(text, separators);
        text_append(word, sizeof word, "%.*s", (int)length, text);
        if (palette->count == MAX_PALETTE_COLORS ||
            !color_from_text(word, &palette->colors[palette->count++])) {
            return false;
        }
        text += length;
    }
    return palette->count > 0;
}

const char *color_name(int number) {
    return number < COUNT_OF(named_colors) ? named_colors[number].name : NULL;
}

void color_append_names(char *text, size_t size) {
    for (int i = 0; i < COUNT_OF(named_colors); i++) {
        text_append(text, size, "%s%s", i > 0 ? ", " : "", named_colors[i].name);
    }
}
