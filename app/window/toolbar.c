#include "app/window/toolbar.h"

#include "sim/io/text.h"

#include <stdio.h>

// In glyph widths.
enum {
    MARGIN = 1,
    SWATCH_PITCH = 4,
    CAP_PADDING = 1
};

typedef struct Button {
    int left, width;
} Button;

// Most useful first: a narrow window drops the last ones.
static const char *const spray_hints[][2] = {
    {"?", "keys"},           {"z", "undo"}, {"s", "save"},      {"wheel", "distance"},
    {"right drag", "orbit"}, {"v", "view"}, {"t", "thickness"}, {"a", "air"},
    {"c", "clear"}};
static const char *const classic_hints[][2] = {{"?", "keys"},     {"right drag", "orbit"},
                                               {"wheel", "zoom"}, {"space", "pause"},
                                               {"c", "clear"},    {"q", "quit"}};

int toolbar_height(const AsFont *font) {
    return font->glyph_height + 2 * font->glyph_width;
}

static Button swatch_button(const AsFont *font, int color) {
    return (Button){(MARGIN + SWATCH_PITCH * color) * font->glyph_width,
                    SWATCH_PITCH * font->glyph_width};
}

static Button cap_button(const AsFont *font, int cap) {
    Button button = {swatch_button(font, PALETTE_SIZE).left + font->glyph_width, 0};
    for (int i = 0; i <= cap; i++) {
        button.left += button.width;
        button.width = as_text_width(font, cap_names[i]) + 2 * CAP_PADDING * font->glyph_width;
    }
    return button;
}

static void draw_swatch(AsPicture picture, const AsFont *font, int top, int index, bool is_chosen) {
    const Button button = swatch_button(font, index);
    const AsColor color = palette[index].color;
    const int height = toolbar_height(font);
    const int line = (font->glyph_width + 3) / 4;
    const int inset = is_chosen ? 0 : 2 * line;
    const int frame = is_chosen ? line : 1;
    as_draw_box(picture, button.left + inset, top + inset, button.width - 2 * inset,
                height - 2 * inset, is_chosen ? overlay_bright : (AsColor){70, 74, 84});
    as_draw_box(picture, button.left + inset + frame, top + inset + frame,
                button.width - 2 * (inset + frame), height - 2 * (inset + frame), color);
    const bool is_light = 3 * color.r + 6 * color.g + color.b > 1300;
    const char key[] = {(char)('0' + (index + 1) % 10), '\0'};
    as_draw_text(picture, font, button.left + (button.width - font->glyph_width) / 2,
                 top + font->glyph_width, is_light ? (AsColor){0, 0, 0} : overlay_bright, key);
}

// Returns where they end.
static int draw_tools(AsPicture picture, const AsFont *font, int top, const Hand *hand) {
    const int space = font->glyph_width;
    for (int color = 0; color < PALETTE_SIZE; color++) {
        draw_swatch(picture, font, top, color, color == hand->tool.color);
    }
    Button button = {0};
    for (int cap = 0; cap < CAP_COUNT; cap++) {
        button = cap_button(font, cap);
        const bool is_chosen = cap == hand->tool.cap;
        if (is_chosen) {
            as_draw_box(picture, button.left, top + space / 2, button.width,
                        font->glyph_height + space, overlay_bright);
        }
        as_draw_text(picture, font, button.left + CAP_PADDING * space, top + space,
                     is_chosen ? (AsColor){0, 0, 0} : overlay_dim, cap_names[cap]);
    }
    char distance[32];
    (void)snprintf(distance, sizeof distance, "%3.0f cm", 100 * hand_distance(hand));
    as_draw_text(picture, font, button.left + button.width, top + space, overlay_bright, distance);
    return button.left + button.width + as_text_width(font, distance) + space;
}

void toolbar_draw(AsPicture picture, const AsFont *font, const Hand *hand) {
    const int space = font->glyph_width;
    const int top = picture.height - toolbar_height(font);
    as_draw_panel(picture, 0, top, picture.width, toolbar_height(font));
    const bool paints = hand != NULL;
    int left = 2 * space + (paints ? draw_tools(picture, font, top, hand) : 0);
    for (int i = 0; i < (paints ? COUNT_OF(spray_hints) : COUNT_OF(classic_hints)); i++) {
        const char *const *hint = paints ? spray_hints[i] : classic_hints[i];
        const int action_left = left + as_text_width(font, hint[0]) + space;
        const int right = action_left + as_text_width(font, hint[1]);
        if (right > picture.width) {
            break;
        }
        as_draw_text(picture, font, left, top + space, overlay_bright, hint[0]);
        as_draw_text(picture, font, action_left, top + space, overlay_dim, hint[1]);
        left = right + 2 * space;
    }
}

static bool covers(Button button, double x) {
    return x >= button.left && x < button.left + button.width;
}

Tool toolbar_tool_at(const AsFont *font, double x, Tool tool) {
    for (int color = 0; color < PALETTE_SIZE; color++) {
        tool.color = covers(swatch_button(font, color), x) ? color : tool.color;
    }
    for (int cap = 0; cap < CAP_COUNT; cap++) {
        tool.cap = covers(cap_button(font, cap), x) ? cap : tool.cap;
    }
    return tool;
}
