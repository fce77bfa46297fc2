#include "app/report/thickness_picture.h"

#include "render/annotate/text.h"
#include "render/encode/png_writer.h"
#include "sim/base/error.h"
#include "sim/base/ticks.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_WIDTH 400 // that has room for the scale
#define SCALE_LINES 4

static const AsColor ink = {28, 34, 48};
static const AsColor ground = {255, 255, 255};

typedef struct HeatMap {
    AsPicture picture;
    double top_um;
} HeatMap;

double thickness_scale_top(const FilmSpec *spec, double highest_um) {
    return tick_top(fmax(highest_um, spec->target_um * (1 + spec->tolerance_percent / 100)));
}

static void draw_row(void *context, int row, const double *cells_um, int columns) {
    const HeatMap *map = context;
    uint32_t *pixels = map->picture.pixels + (size_t)row * (size_t)map->picture.width;
    for (int x = 0; x < columns; x++) {
        const AsColor color = as_heat_color(cells_um[x] / map->top_um);
        pixels[x] = 0xff000000U | (uint32_t)color.r << 16 | (uint32_t)color.g << 8 | color.b;
    }
}

bool thickness_draw(AsSim *sim, double top_um, AsPicture picture, int columns, int rows,
                    AsError *error) {
    const AsInfo info = as_sim_info(sim);
    HeatMap map = {picture, top_um};
    const FilmScan scan = {film_area_of_paper(&info), columns, rows, draw_row, &map};
    return film_scan(sim, &scan, 1, error);
}

static void draw_scale(AsPicture picture, const AsFont *font, int top, double top_um,
                       const char *title) {
    const int line = font->glyph_height;
    const int left = 3 * font->glyph_width, width = picture.width - 2 * left;
    const int bar = top + 3 * line / 2;
    as_draw_text(picture, font, left, top + line / 3, ink, title);
    for (int x = 0; x < width; x++) {
        as_draw_box(picture, left + x, bar, 1, line, as_heat_color((x + 0.5) / width));
    }
    const double step = tick_step(top_um, 8);
    for (int i = 0; i <= (int)(top_um / step + 1e-6); i++) {
        const int x = left + (int)round((width - 1) * i * step / top_um);
        char text[32];
        (void)snprintf(text, sizeof text, "%g", i * step);
        as_draw_box(picture, x, bar + line, 1 + line / 32, line / 4, ink);
        as_draw_text(picture, font, x - as_text_width(font, text) / 2, bar + 5 * line / 4, ink,
                     text);
    }
}

bool thickness_find_top(const Result *result, double *top_um, AsError *error) {
    FilmStats film = result->film;
    if (result->scene->film.size[0] > 0) {
        AsScene whole = *result->scene;
        whole.film.size[0] = 0;
        if (!film_stats_measure(&whole, result->sim, result->texels.solids_mm3, &film, error)) {
            return false;
        }
    }
    *top_um = thickness_scale_top(&result->scene->film, film.readings.sampled.max_um);
    return true;
}

bool write_thickness_png(const Result *result, FILE *stream, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    const int longest = (int)fmax(info.paper_columns, info.paper_rows);
    const int zoom = (LEAST_WIDTH + longest - 1) / longest;
    const int columns = zoom * info.paper_columns, rows = zoom * info.paper_rows;
    AsPicture picture = {.width = (int)fmax(columns, LEAST_WIDTH)};
    AsFont font = {0};
    double top_um = 0;
    if (!thickness_find_top(result, &top_um, error) ||
        !as_font_create(&font, (int)fmin(fmax(13, picture.width / 55.0), 128), error)) {
        return false;
    }
    picture.height = rows + SCALE_LINES * font.glyph_height;
    picture.pixels = malloc((size_t)picture.width * (size_t)picture.height * sizeof(uint32_t));
    bool ok = picture.pixels || as_fail(error, AS_FAILED, "no memory for a picture of %d by %d",
                                        picture.width, picture.height);
    if (ok) {
        as_draw_box(picture, 0, 0, picture.width, picture.height, ground);
        draw_scale(picture, &font, rows, top_um,
                   scene_is_calibrated(result->scene) ? "dry film, µm"
                                                      : "dry film, µm (illustrative)");
        ok = thickness_draw(result->sim, top_um, picture, columns, rows, error) &&
             write_picture_png(picture, stream, error);
    }
    free(picture.pixels);
    as_font_destroy(&font);
    return ok;
}
