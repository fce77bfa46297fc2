#include "app/window/tools/mixer.h"

#include "render/annotate/overlay.h"
#include "sim/base/color.h"

#include <math.h>

static const int control_lines[MIXER_CONTROLS] = {7, 1, 1, 1, 2, 2};
static const AsColor black = {0, 0, 0};

typedef struct Area {
    int left, top, width, height;
} Area;

static double within(double share) {
    return fmin(fmax(share, 0), 1);
}

static uint8_t level_of(Hsv hsv, double primary_hue) {
    const double away = within(6 * fabs(remainder(hsv.hue - primary_hue, 1)) - 1);
    return (uint8_t)lround(255 * hsv.value * (1 - hsv.saturation * away));
}

static AsColor color_of(Hsv hsv) {
    return (AsColor){level_of(hsv, 0), level_of(hsv, 1.0 / 3), level_of(hsv, 2.0 / 3)};
}

// The colour may have come from the palette or the eyedropper since.
static Hsv hsv_of(AsColor color, Hsv picked) {
    if (as_color_same(color, color_of(picked))) {
        return picked;
    }
    const double r = color.r, g = color.g, b = color.b;
    const double most = fmax(r, fmax(g, b)), range = most - fmin(r, fmin(g, b));
    if (range == 0) {
        return (Hsv){picked.hue, 0, most / 255};
    }
    double sixths = 4 + (r - g) / range;
    if (most == r) {
        sixths = 6 + (g - b) / range;
    } else if (most == g) {
        sixths = 2 + (b - r) / range;
    }
    return (Hsv){fmod(sixths / 6, 1), range / most, most / 255};
}

static Area area_of(const Mixer *mixer, const AsFont *font, MixerControl control) {
    const int space = font->glyph_width;
    int top = mixer->bottom - space / 2;
    for (int i = MIXER_CONTROLS - 1; i >= (int)control; i--) {
        top -= control_lines[i] * font->glyph_height + space / 2;
    }
    return (Area){2 * space, top, overlay_right(font) - 3 * space,
                  control_lines[control] * font->glyph_height};
}

static void draw_marker(AsPicture picture, int x, int y, int radius, AsColor color) {
    const AsColor layers[] = {black, overlay_bright, color};
    for (int i = 0; i < 3; i++, radius--) {
        as_draw_box(picture, x - radius, y - radius, 2 * radius + 1, 2 * radius + 1, layers[i]);
    }
}

static void draw_shades(AsPicture picture, Area area, Hsv hsv, int marker) {
    for (int x = 0; x < area.width; x++) {
        const AsColor top = color_of((Hsv){hsv.hue, x / (area.width - 1.0), 1});
        for (int y = 0; y < area.height; y++) {
            const int most = area.height - 1, value = most - y;
            as_draw_box(picture, area.left + x, area.top + y, 1, 1,
                        (AsColor){(uint8_t)(top.r * value / most), (uint8_t)(top.g * value / most),
                                  (uint8_t)(top.b * value / most)});
        }
    }
    draw_marker(picture, area.left + (int)lround(hsv.saturation * (area.width - 1)),
                area.top + (int)lround((1 - hsv.value) * (area.height - 1)), marker, color_of(hsv));
}

static void draw_hues(AsPicture picture, Area area, double hue) {
    for (int x = 0; x < area.width; x++) {
        as_draw_box(picture, area.left + x, area.top, 1, area.height,
                    color_of((Hsv){x / (area.width - 1.0), 1, 1}));
    }
    draw_marker(picture, area.left + (int)lround(hue * (area.width - 1)),
                area.top + area.height / 2, area.height / 3, color_of((Hsv){hue, 1, 1}));
}

static void draw_label(AsPicture picture, const AsFont *font, Area area, const char *key,
                       const char *label, const char *value) {
    as_draw_text(picture, font, area.left, area.top, overlay_amber, key);
    as_draw_text(picture, font, area.left + 2 * font->glyph_width, area.top, overlay_dim, label);
    as_draw_text(picture, font, area.left + area.width - as_text_width(font, value), area.top,
                 overlay_bright, value);
}

static void draw_recent(AsPicture picture, Area area, const Hand *hand) {
    for (int i = 0; i < RECENT_COLORS; i++) {
        const int left = area.left + i * area.width / RECENT_COLORS;
        const int width = area.width / RECENT_COLORS - 1;
        as_draw_box(picture, left, area.top, width, area.height, overlay_frame);
        as_draw_box(picture, left + 1, area.top + 1, width - 2, area.height - 2,
                    i < hand->recent_count ? hand->recent_colors[i] : overlay_backing);
    }
}

static int place_on_dial(Area area, Dial dial, int steps) {
    const DialRange range = dial_ranges[dial];
    return area.left + (area.width - 1) * (steps - range.least) / (range.most - range.least);
}

// The notch is the cap's own setting.
static void draw_dial(AsPicture picture, const AsFont *font, Area area, Tool tool, Dial dial) {
    draw_label(picture, font, area, dial == DIAL_FLOW ? "f" : "w",
               dial == DIAL_FLOW ? "flow" : "cone", tool_dial_text(tool, dial).text);
    const int y = area.top + 3 * area.height / 4, radius = font->glyph_height / 3;
    as_draw_box(picture, area.left, y - 1, area.width, 3, overlay_frame);
    as_draw_box(picture, place_on_dial(area, dial, 0), y - radius, 1, 2 * radius + 1, overlay_dim);
    draw_marker(picture, place_on_dial(area, dial, tool.steps[dial]), y, radius, overlay_bright);
}

void mixer_draw(const Mixer *mixer, AsPicture picture, const AsFont *font, const Hand *hand) {
    const int space = font->glyph_width;
    const Tool tool = hand->tool;
    const Hsv hsv = hsv_of(tool.color, mixer->picked);
    const Area shades = area_of(mixer, font, MIXER_SHADE);
    as_draw_box(picture, space, shades.top - space, shades.width + 2 * space,
                mixer->bottom - shades.top + space, overlay_backing);
    draw_shades(picture, shades, hsv, font->glyph_height / 3);
    draw_hues(picture, area_of(mixer, font, MIXER_HUE), hsv.hue);
    draw_label(picture, font, area_of(mixer, font, MIXER_NAME), "x", "colour",
               color_to_text(tool.color).text);
    draw_recent(picture, area_of(mixer, font, MIXER_RECENT), hand);
    draw_dial(picture, font, area_of(mixer, font, MIXER_FLOW), tool, DIAL_FLOW);
    draw_dial(picture, font, area_of(mixer, font, MIXER_CONE), tool, DIAL_CONE);
}

MixerControl mixer_control_at(const Mixer *mixer, const AsFont *font, double x, double y) {
    const int space = font->glyph_width;
    if (!mixer->is_open || x < space || x >= overlay_right(font) || y >= mixer->bottom ||
        y < area_of(mixer, font, MIXER_SHADE).top - space) {
        return MIXER_OUTSIDE;
    }
    MixerControl control = MIXER_CONE;
    while (control > MIXER_SHADE && y < area_of(mixer, font, control).top) {
        control--;
    }
    return control;
}

Tool mixer_drag(Mixer *mixer, const AsFont *font, MixerControl control, double x, double y,
                const Hand *hand) {
    const Area area = area_of(mixer, font, control);
    const double across = within((x - 0.5 - area.left) / (area.width - 1));
    Tool tool = hand->tool;
    if (control == MIXER_FLOW || control == MIXER_CONE) {
        const Dial dial = control == MIXER_FLOW ? DIAL_FLOW : DIAL_CONE;
        const DialRange range = dial_ranges[dial];
        return tool_dialled(tool, dial,
                            range.least + (int)lround(across * (range.most - range.least)));
    }
    if (control == MIXER_RECENT) {
        const int index = (int)fmin(across * RECENT_COLORS, RECENT_COLORS - 1);
        tool.color = index < hand->recent_count ? hand->recent_colors[index] : tool.color;
        return tool;
    }
    Hsv *hsv = &mixer->picked;
    *hsv = hsv_of(tool.color, *hsv);
    if (control == MIXER_HUE) {
        hsv->hue = across;
    } else if (control == MIXER_SHADE) {
        hsv->saturation = across;
        hsv->value = 1 - within((y - 0.5 - area.top) / (area.height - 1));
    }
    tool.color = color_of(*hsv);
    return tool;
}
