#include "app/window/help.h"

#include "render/annotate/overlay.h"
#include "sim/io/text.h"

enum {
    KEY_COLUMNS = 20,
    COLUMNS = 60
};

static const char *const controls[][2] = {
    {"left button", "spray"},
    {"wheel", "move the can closer or further"},
    {"1 to 0", "colour"},
    {"tab", "cap: skinny, standard, fat"},
    {"z, y", "undo a stroke, redo it"},
    {"c", "clear the paint"},
    {"s", "save the painting as a PNG"},
    {"", ""},
    {"right drag, arrows", "orbit"},
    {"ctrl+wheel, + -", "zoom"},
    {"v", "face-on or 3D"},
    {"r", "reset the view"},
    {"t", "thickness map; [ and ] set its scale"},
    {"p", "colour particles by paint, size or speed"},
    {"a", "show the air: streaks, a slice, off"},
    {"", ""},
    {"m", "slow motion"},
    {"space, n", "pause, next frame"},
    {"h", "hide the panels"},
    {"q", "quit"},
    {"", ""},
    {"", "Save the config file to apply it live."},
};

void help_draw(AsPicture picture, const AsFont *font) {
    const int margin = 2 * font->glyph_width;
    const int width = COLUMNS * font->glyph_width;
    const int height = COUNT_OF(controls) * font->glyph_height;
    const int left = (picture.width - width) / 2;
    const int top = (picture.height - height) / 2;
    as_draw_box(picture, left - margin, top - margin, width + 2 * margin, height + 2 * margin,
                (AsColor){20, 22, 28});
    for (int i = 0; i < COUNT_OF(controls); i++) {
        const int y = top + i * font->glyph_height;
        as_draw_text(picture, font, left, y, overlay_amber, controls[i][0]);
        as_draw_text(picture, font, left + KEY_COLUMNS * font->glyph_width, y, overlay_bright,
                     controls[i][1]);
    }
}
