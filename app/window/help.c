#include "app/window/help.h"

#include "render/annotate/overlay.h"
#include "sim/io/text.h"

enum {
    KEY_COLUMNS = 18,
    COLUMNS = 43,
    ROWS = 20
};

// Two columns of ROWS.
static const char *const controls[][2] = {
    {"left button", "spray"},
    {"wheel", "the can's distance"},
    {"1 to 0", "colour"},
    {"k", "mix any colour"},
    {"e", "eyedropper"},
    {"x", "type a colour"},
    {"tab", "skinny, standard, fat"},
    {"f, shift+f", "more, less flow"},
    {"w, shift+w", "wider, narrower cone"},
    {"z, y", "undo, redo"},
    {"c", "clear; z brings it back"},
    {"s", "save as a PNG"},
    {"", ""},
    {"o, drop a file", "lay a stencil"},
    {"shift+drag", "move it"},
    {"shift+right drag", "turn it"},
    {"shift+wheel", "size it"},
    {"l", "lift it, lay it again"},
    {"", ""},
    {"save the config", "apply it live"},

    {"ctrl+wheel, + -", "zoom to the pointer"},
    {"ctrl+drag", "pan, as does middle drag"},
    {"ctrl+arrows", "pan"},
    {"right drag", "orbit, as do the arrows"},
    {"v", "face-on or 3D"},
    {"r", "reset the view"},
    {"", ""},
    {"t", "thickness map"},
    {"[ ]", "its scale"},
    {"p", "particles' size, speed"},
    {"a", "air: streaks, slice, off"},
    {"", ""},
    {"m", "slow motion"},
    {"space, n", "pause, next frame"},
    {"h", "hide the panels"},
    {"q", "quit"},
};

void help_draw(AsPicture picture, const AsFont *font) {
    const int margin = 2 * font->glyph_width;
    const int column_width = COLUMNS * font->glyph_width;
    const int columns = picture.width >= 2 * column_width ? 2 : 1;
    const int rows = columns == 2 ? ROWS : COUNT_OF(controls);
    const int width = columns * column_width;
    const int height = rows * font->glyph_height;
    const int left = (picture.width - width) / 2;
    const int top = (picture.height - height) / 2;
    as_draw_box(picture, left - margin, top - margin, width + 2 * margin, height + 2 * margin,
                overlay_backing);
    for (int i = 0; i < COUNT_OF(controls); i++) {
        const int x = left + i / rows * column_width;
        const int y = top + i % rows * font->glyph_height;
        as_draw_text(picture, font, x, y, overlay_amber, controls[i][0]);
        as_draw_text(picture, font, x + KEY_COLUMNS * font->glyph_width, y, overlay_bright,
                     controls[i][1]);
    }
}
