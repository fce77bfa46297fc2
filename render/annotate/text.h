// Writes UTF-8 text on a picture in the built-in monospaced font, with ? for what is not in
// Latin-1. Needs no display.
#pragma once

#include "render/render.h"

extern const AsColor overlay_bright, overlay_dim, overlay_amber; // for text on a panel
extern const AsColor overlay_backing, overlay_frame;

typedef struct AsFont {
    int size; // in pixels, as asked for
    int glyph_width, glyph_height;
    uint8_t *coverage; // glyph after glyph
} AsFont;

bool as_font_create(AsFont *font, int size, AsError *error);
void as_font_destroy(AsFont *font); // takes a zeroed AsFont

const char *as_text_next(const char *text); // the character after the first
int as_text_width(const AsFont *font, const char *text);

// These leave out what falls outside the picture. (left, top) is a corner, in pixels.
void as_draw_text(AsPicture picture, const AsFont *font, int left, int top, AsColor color,
                  const char *text);
void as_draw_panel(AsPicture picture, int left, int top, int width, int height); // darkens
void as_draw_box(AsPicture picture, int left, int top, int width, int height, AsColor color);
