#include "render/annotate/text.h"

#include "sim/base/error.h"

#include <SDL_ttf.h>
#include <stdlib.h>

enum {
    FIRST_GLYPH = ' ',
    LAST_GLYPH = 0xff,
    GLYPHS = LAST_GLYPH - FIRST_GLYPH + 1,
    SOFT_HYPHEN = 0xad
};

// In font_data.c.in.
extern const unsigned char as_font_file[];
extern const int as_font_file_bytes;

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static bool is_printable(int code) {
    return (code >= FIRST_GLYPH && code <= '~') ||
           (code > 0xa0 && code <= LAST_GLYPH && code != SOFT_HYPHEN);
}

static uint8_t *glyph_row(const AsFont *font, int glyph, int row) {
    return font->coverage + (ptrdiff_t)(glyph * font->glyph_height + row) * font->glyph_width;
}

static bool copy_glyph(AsFont *font, TTF_Font *face, int glyph) {
    // From black to white, the palette index of a shaded glyph is its coverage.
    SDL_Surface *surface =
        TTF_RenderGlyph_Shaded(face, (Uint16)(FIRST_GLYPH + glyph), (SDL_Color){255, 255, 255, 255},
                               (SDL_Color){0, 0, 0, 255});
    if (!surface) {
        return false;
    }
    for (int row = 0; row < smaller(surface->h, font->glyph_height); row++) {
        memcpy(glyph_row(font, glyph, row),
               (const uint8_t *)surface->pixels + (ptrdiff_t)row * surface->pitch,
               (size_t)smaller(surface->w, font->glyph_width));
    }
    SDL_FreeSurface(surface);
    return true;
}

static bool copy_glyphs(AsFont *font, TTF_Font *face) {
    if (TTF_SizeText(face, "0", &font->glyph_width, &font->glyph_height) != 0) {
        return false;
    }
    font->coverage = calloc(GLYPHS, (size_t)font->glyph_width * (size_t)font->glyph_height);
    bool copied = font->coverage != NULL;
    for (int glyph = 0; copied && glyph < GLYPHS; glyph++) {
        copied = !is_printable(FIRST_GLYPH + glyph) || copy_glyph(font, face, glyph);
    }
    return copied;
}

bool as_font_create(AsFont *font, int size, AsError *error) {
    *font = (AsFont){.size = size};
    if (TTF_Init() != 0) {
        return as_fail(error, AS_FAILED, "cannot start SDL2_ttf: %s", TTF_GetError());
    }
    TTF_Font *face = TTF_OpenFontRW(SDL_RWFromConstMem(as_font_file, as_font_file_bytes), 1, size);
    const bool made = face && copy_glyphs(font, face);
    if (!made) {
        as_fail(error, AS_FAILED, "cannot prepare the font: %s", TTF_GetError());
        as_font_destroy(font);
    }
    TTF_CloseFont(face);
    TTF_Quit();
    return made;
}

void as_font_destroy(AsFont *font) {
    free(font->coverage);
    *font = (AsFont){0};
}

static uint32_t *pixel_at(AsPicture picture, int column, int row) {
    return picture.pixels + (ptrdiff_t)row * picture.width + column;
}

static uint32_t blend_level(uint32_t pixel, int shift, uint32_t ink, uint32_t coverage) {
    return ((pixel >> shift & 255U) * (255U - coverage) + ink * coverage + 127U) / 255U << shift;
}

static void draw_glyph(AsPicture picture, const AsFont *font, int left, int top, AsColor color,
                       int glyph) {
    const int rows = smaller(font->glyph_height, picture.height - top);
    const int columns = smaller(font->glyph_width, picture.width - left);
    for (int row = -smaller(top, 0); row < rows; row++) {
        const uint8_t *coverage = glyph_row(font, glyph, row);
        for (int column = -smaller(left, 0); column < columns; column++) {
            uint32_t *pixel = pixel_at(picture, left + column, top + row);
            *pixel = 0xff000000U | blend_level(*pixel, 16, color.r, coverage[column]) |
                     blend_level(*pixel, 8, color.g, coverage[column]) |
                     blend_level(*pixel, 0, color.b, coverage[column]);
        }
    }
}

const char *as_text_next(const char *text) {
    do {
        text++;
    } while (((unsigned char)*text & 0xc0) == 0x80);
    return text;
}

int as_text_width(const AsFont *font, const char *text) {
    int width = 0;
    for (; *text; text = as_text_next(text)) {
        width += font->glyph_width;
    }
    return width;
}

static int glyph_at(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    int code = bytes[0] < 0x80 ? bytes[0] : '?';
    if ((bytes[0] & 0xe0) == 0xc0 && (bytes[1] & 0xc0) == 0x80) {
        code = (bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f);
    }
    return (is_printable(code) ? code : '?') - FIRST_GLYPH;
}

void as_draw_text(AsPicture picture, const AsFont *font, int left, int top, AsColor color,
                  const char *text) {
    for (; *text; text = as_text_next(text), left += font->glyph_width) {
        if (*text != ' ') {
            draw_glyph(picture, font, left, top, color, glyph_at(text));
        }
    }
}

void as_draw_box(AsPicture picture, int left, int top, int width, int height, AsColor color) {
    const uint32_t pixel = 0xff000000U | (uint32_t)(color.r << 16 | color.g << 8 | color.b);
    const int right = smaller(left + width, picture.width);
    const int bottom = smaller(top + height, picture.height);
    for (int row = top > 0 ? top : 0; row < bottom; row++) {
        for (int column = left > 0 ? left : 0; column < right; column++) {
            *pixel_at(picture, column, row) = pixel;
        }
    }
}

void as_draw_panel(AsPicture picture, int left, int top, int width, int height) {
    const int right = smaller(left + width, picture.width);
    const int bottom = smaller(top + height, picture.height);
    for (int row = top > 0 ? top : 0; row < bottom; row++) {
        for (int column = left > 0 ? left : 0; column < right; column++) {
            uint32_t *pixel = pixel_at(picture, column, row);
            *pixel = 0xff000000U | (*pixel >> 2 & 0x3f3f3fU); // a quarter as bright
        }
    }
}
