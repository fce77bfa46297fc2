#include "render/annotate/legend.h"

#include "sim/base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BAR_COLUMNS = 24
};

typedef struct Legend {
    char title[64];
    double low, middle, high;
    const AsMistScale *steps; // or else
    AsColor (*smooth)(double share);
} Legend;

// `halves` of the text's width lie left of x.
static void draw_mark(AsPicture picture, const AsFont *font, int x, int top, double value,
                      int halves) {
    char text[32];
    (void)snprintf(text, sizeof text, value < 100 ? "%.3g" : "%.0f", value);
    as_draw_text(picture, font, x - halves * as_text_width(font, text) / 2, top, overlay_dim, text);
}

// Returns where the next may start.
static int draw_legend(AsPicture picture, const AsFont *font, int top, const Legend *legend) {
    const int margin = font->glyph_width;
    const int line = font->glyph_height;
    const int width = BAR_COLUMNS * font->glyph_width;
    const int left = picture.width - width - 2 * margin;
    as_draw_panel(picture, left - margin, top, width + 2 * margin, 3 * line + 2 * margin);
    as_draw_text(picture, font, left, top + margin, overlay_bright, legend->title);
    for (int x = 0; x < width; x++) {
        const AsColor color = legend->steps ? legend->steps->colors[x * AS_MIST_SCALE_STEPS / width]
                                            : legend->smooth((x + 0.5) / width);
        as_draw_box(picture, left + x, top + margin + line + line / 8, 1, line - line / 4, color);
    }
    const int marks_top = top + margin + 2 * line;
    draw_mark(picture, font, left, marks_top, legend->low, 0);
    draw_mark(picture, font, left + width / 2, marks_top, legend->middle, 1);
    draw_mark(picture, font, left + width, marks_top, legend->high, 2);
    return top + 3 * (line + margin);
}

void legend_draw(const AsViewStyle *style, AsModel model, AsPicture picture, const AsFont *font) {
    int top = font->glyph_width;
    if (style->heat_map) {
        const Legend film = {"dry film, µm", 0, style->heat_max_um / 2, style->heat_max_um,
                             .smooth = as_heat_color};
        top = draw_legend(picture, font, top, &film);
    }
    if (style->coloring != AS_COLOR_BY_PAINT) {
        const AsMistScale scale = as_mist_scale(model, style->coloring);
        Legend mist = {"", scale.low, sqrt(scale.low * scale.high), scale.high, .steps = &scale};
        (void)snprintf(mist.title, sizeof mist.title, "particle %s, %s",
                       style->coloring == AS_COLOR_BY_SIZE ? "size" : "speed", scale.unit);
        top = draw_legend(picture, font, top, &mist);
    }
    if (style->air != AS_AIR_VIEW_OFF) {
        const AsMistScale scale = as_mist_scale(model, AS_COLOR_BY_SPEED);
        const Legend air = {"air speed, m/s", scale.low, sqrt(scale.low * scale.high), scale.high,
                            .smooth = as_air_color};
        draw_legend(picture, font, top, &air);
    }
}

static bool read_texel(AsSim *sim, const AsPick *pick, double *film_um, AsError *error) {
    double *row_um = malloc((size_t)as_sim_info(sim).paper_columns * sizeof *row_um);
    if (!row_um) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const bool ok = as_sim_read_film(sim, pick->row, 1, row_um, error);
    *film_um = ok ? row_um[pick->column] : NAN;
    free(row_um);
    return ok;
}

bool legend_draw_thickness(AsPicture picture, AsSim *sim, const AsPick *pick, int x, int y,
                           const AsFont *font, AsError *error) {
    if (!pick->hit || !(pick->on_paper || pick->on_part)) {
        return true;
    }
    double film_um = pick->film_um;
    if (pick->on_paper && !read_texel(sim, pick, &film_um, error)) {
        return false;
    }
    char text[48];
    (void)snprintf(text, sizeof text, " %.2f µm ", film_um);
    const int width = as_text_width(font, text);
    const int gap = 2 * font->glyph_width;
    const int left = x + gap + width <= picture.width ? x + gap : x - gap - width;
    const int top = y > 2 * font->glyph_height ? y - 2 * font->glyph_height : y + gap;
    as_draw_panel(picture, left, top, width, font->glyph_height);
    as_draw_text(picture, font, left, top, overlay_bright, text);
    return true;
}
