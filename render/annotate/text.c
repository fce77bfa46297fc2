#include "render/annotate/text.h"

#include "sim/base/error.h"

#include <freetype/freetype.h>
#include <stdlib.h>

enum {
    FIRST_GLYPH = ' ',
    LAST_GLYPH = 0xff,
    GLYPHS = LAST_GLYPH - FIRST_GLYPH + 1,
    SOFT_HYPHEN = 0xad
};

const AsColor overlay_backing = {20, 22, 28};
const AsColor overlay_frame = {70, 74, 84};
const AsColor overlay_bright = {240, 242, 246};
const AsColor overlay_dim = {150, 156, 170};
const AsColor overlay_amber = {255, 190, 70};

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

static int whole_pixels(FT_Face face, FT_Long font_units) {
    return (int)((FT_MulFix(font_units, face->size->metrics.y_scale) + 63) / 64);
}

static bool copy_glyph(AsFont *font, FT_Face face, int glyph) {
    if (FT_Load_Char(face, FIRST_GLYPH + (FT_ULong)glyph, FT_LOAD_RENDER) != 0) {
        return false;
    }
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    const int left = -smaller(-face->glyph->bitmap_left, 0);
    const int top = whole_pixels(face, face->ascender) - face->glyph->bitmap_top;
    for (int row = -smaller(top, 0); row < smaller((int)bitmap->rows, font->glyph_height - top);
         row++) {
        memcpy(glyph_row(font, glyph, top + row) + left,
               bitmap->buffer + (ptrdiff_t)row * bitmap->pitch,
               (size_t)smaller((int)bitmap->width, font->glyph_width - left));
    }
    return true;
}

static bool copy_glyphs(AsFont *font, FT_Face face) {
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)font->size) != 0 ||
        FT_Load_Char(face, '0', FT_LOAD_DEFAULT) != 0) {
        return false;
    }
    font->glyph_width = (int)(face->glyph->advance.x / 64);
    font->glyph_height = whole_pixels(face, face->ascender - face->descender);
    font->coverage = calloc(GLYPHS, (size_t)font->glyph_width * (size_t)font->glyph_height);
    bool copied = font->coverage != NULL;
    for (int glyph = 0; copied && glyph < GLYPHS; glyph++) {
        copied = !is_printable(FIRST_GLYPH + glyph) || copy_glyph(font, face, glyph);
    }
    return copied;
}

bool as_font_create(AsFont *font, int size, AsError *error) {
    *font = (AsFont){.size = size};
    FT_Library library = NULL;
    FT_Face face = NULL;
    const bool made =
        FT_Init_FreeType(&library) == 0 &&
        FT_New_Memory_Face(library, as_font_file, as_font_file_bytes, 0, &face) == 0 &&
        copy_glyphs(font, face);
    FT_Done_FreeType(library);
    if (!made) {
        as_font_destroy(font);
    }
    return made || as_fail(error, AS_FAILED, "cannot prepare the font at a size of %d", size);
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
