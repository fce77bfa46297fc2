#include "app/window/toolbar.h"

#include "sim/base/color.h"
#include "sim/io/text.h"

#include <stdio.h>

// In glyph widths.
enum {
    MARGIN = 1,
    PALETTE_WIDTH = 40,
    SWATCH_PITCH = 4, // at most
    FIGURES_WIDTH = 21,
    CAP_PADDING = 1
};

typedef struct Button {
    int left, width;
} Button;

// Most useful first: a narrow window drops the last ones.
static const char *const spray_hints[][2] = {
    {"?", "keys"},           {"z", "undo"},      {"s", "save"},  {"e", "eyedropper"},
    {"o", "stencil"},        {"v", "view"},      {"c", "clear"}, {"wheel", "distance"},
    {"right drag", "orbit"}, {"t", "thickness"}, {"a", "air"}};
static const char *const classic_hints[][2] = {{"?", "keys"},     {"right drag", "orbit"},
                                               {"wheel", "zoom"}, {"space", "pause"},
                                               {"c", "clear"},    {"q", "quit"}};

int toolbar_height(const AsFont *font) {
    return font->glyph_height + 2 * font->glyph_width;
}

static Button swatch_button(const AsFont *font, const Palette *palette, int index) {
    const int shared = PALETTE_WIDTH * font->glyph_width / palette->count;
    const int most = SWATCH_PITCH * font->glyph_width;
    const int pitch = shared < most ? shared : most;
    return (Button){MARGIN * font->glyph_width + index * pitch, pitch};
}

// It shows the colour in the hand.
static Button mixer_button(const AsFont *font) {
    return (Button){(2 * MARGIN + PALETTE_WIDTH) * font->glyph_width,
                    SWATCH_PITCH * font->glyph_width};
}

static Button cap_button(const AsFont *font, int cap) {
    const Button mixer = mixer_button(font);
    Button button = {mixer.left + mixer.width + font->glyph_width, 0};
    for (int i = 0; i <= cap; i++) {
        button.left += button.width;
        button.width = as_text_width(font, cap_names[i]) + 2 * CAP_PADDING * font->glyph_width;
    }
    return button;
}

static Button figures_button(const AsFont *font) {
    const Button last_cap = cap_button(font, CAP_COUNT - 1);
    return (Button){last_cap.left + last_cap.width, FIGURES_WIDTH * font->glyph_width};
}

static void draw_swatch(AsPicture picture, const AsFont *font, Button button, AsColor color,
                        const char *key, bool is_chosen) {
    const int height = toolbar_height(font);
    const int top = picture.height - height;
    const int line = (font->glyph_width + 3) / 4;
    const int inset = is_chosen ? 0 : button.width / 8;
    const int frame = is_chosen ? line : 1;
    as_draw_box(picture, button.left + inset, top + inset, button.width - 2 * inset,
                height - 2 * inset, is_chosen ? overlay_bright : overlay_frame);
    as_draw_box(picture, button.left + inset + frame, top + inset + frame,
                button.width - 2 * (inset + frame), height - 2 * (inset + frame), color);
    const bool is_light = 3 * color.r + 6 * color.g + color.b > 1300;
    as_draw_text(picture, font, button.left + (button.width - font->glyph_width) / 2,
                 top + font->glyph_width, is_light ? (AsColor){0, 0, 0} : overlay_bright, key);
}

// Returns where they end.
static int draw_tools(AsPicture picture, const AsFont *font, const Palette *palette,
                      const Hand *hand) {
    const int space = font->glyph_width;
    const int top = picture.height - toolbar_height(font);
    const Tool tool = hand->tool;
    bool is_mixed = true;
    for (int i = 0; i < palette->count; i++) {
        const bool is_chosen = as_color_same(palette->colors[i], tool.color);
        const char key[] = {(char)(i < 10 ? '0' + (i + 1) % 10 : ' '), '\0'};
        draw_swatch(picture, font, swatch_button(font, palette, i), palette->colors[i], key,
                    is_chosen);
        is_mixed = is_mixed && !is_chosen;
    }
    draw_swatch(picture, font, mixer_button(font), tool.color, "k", is_mixed);
    for (int cap = 0; cap < CAP_COUNT; cap++) {
        const Button button = cap_button(font, cap);
        const bool is_chosen = cap == (int)tool.cap;
        if (is_chosen) {
            as_draw_box(picture, button.left, top + space / 2, button.width,
                        font->glyph_height + space, overlay_bright);
        }
        as_draw_text(picture, font, button.left + CAP_PADDING * space, top + space,
                     is_chosen ? (AsColor){0, 0, 0} : overlay_dim, cap_names[cap]);
    }
    const Button button = figures_button(font);
    char figures[64];
    (void)snprintf(figures, sizeof figures, "%3.0f cm %s %s", 100 * hand_distance(hand),
                   tool_dial_text(tool, DIAL_FLOW).text, tool_dial_text(tool, DIAL_CONE).text);
    as_draw_text(picture, font, button.left, top + space, overlay_bright, figures);
    return button.left + button.width;
}

void toolbar_draw(AsPicture picture, const AsFont *font, const Palette *palette, const Hand *hand) {
    const int space = font->glyph_width;
    const int top = picture.height - toolbar_height(font);
    as_draw_panel(picture, 0, top, picture.width, toolbar_height(font));
    const bool paints = hand != NULL;
    int left = 2 * space + (paints ? draw_tools(picture, font, palette, hand) : 0);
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

Tool toolbar_tool_at(const AsFont *font, const Palette *palette, double x, Tool tool) {
    for (int i = 0; i < palette->count; i++) {
        tool.color = covers(swatch_button(font, palette, i), x) ? palette->colors[i] : tool.color;
    }
    for (int cap = 0; cap < CAP_COUNT; cap++) {
        tool.cap = covers(cap_button(font, cap), x) ? (Cap)cap : tool.cap;
    }
    return tool;
}

bool toolbar_opens_mixer_at(const AsFont *font, double x) {
    return covers(mixer_button(font), x) || covers(figures_button(font), x);
}
