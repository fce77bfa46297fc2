#include "app/report/report_pictures.h"

#include "app/report/html.h"
#include "app/report/thickness_picture.h"
#include "render/encode/png_writer.h"
#include "sim/base/error.h"
#include "sim/base/ticks.h"
#include "sim/formats/color_text.h"
#include "sim/io/base64.h"
#include "sim/io/memory_text.h"

#include <math.h>
#include <stdlib.h>

#define LONGEST_SIDE 1024
#define TALLEST_REM 30
#define SCALE_COLORS 64

bool report_image(FILE *page, AsPicture picture, const char *description, AsError *error) {
    MemoryText png;
    const bool ok = memory_text_open(&png, error) &&
                    write_picture_png(picture, png.stream, error) && memory_text_flush(&png, error);
    if (ok) {
        (void)fputs("<img alt=\"", page);
        text_write_markup(page, description);
        (void)fputs("\" src=\"data:image/png;base64,", page);
        base64_write(png.text, png.size, page);
        (void)fputs("\">\n", page);
    }
    memory_text_free(&png);
    return ok;
}

void report_heat_scale(FILE *page, double top_um) {
    const int left = 20, width = 400;
    (void)fputs("<svg viewBox=\"0 0 440 62\" role=\"img\" aria-label=\"Colour scale\">", page);
    for (int i = 0; i < SCALE_COLORS; i++) {
        const AsColor color = as_heat_color((i + 0.5) / SCALE_COLORS);
        (void)fprintf(page, "<path d=\"M%g 8H%dv14H%gz\" fill=\"%s\"/>",
                      left + (double)width * i / SCALE_COLORS, left + width,
                      left + (double)width * i / SCALE_COLORS, color_to_text(color).text);
    }
    const double step = tick_step(top_um, 8);
    for (int i = 0; i <= (int)(top_um / step + 1e-6); i++) {
        const double x = left + width * i * step / top_um;
        (void)fprintf(page,
                      "\n<path class=\"axes\" d=\"M%.1f 22v4\"/>"
                      "<text x=\"%.1f\" y=\"39\" text-anchor=\"middle\">%g</text>",
                      x, x, i * step);
    }
    (void)fputs("\n<text x=\"220\" y=\"57\" text-anchor=\"middle\">dry film, µm</text></svg>\n",
                page);
}

// A pixel is at least `texels` wide.
static bool allocate_picture(const AsInfo *info, double texels, AsPicture *picture,
                             AsError *error) {
    const double shrink =
        fmax(fmax(1, texels), fmax(info->paper_columns, info->paper_rows) / LONGEST_SIDE);
    picture->width = (int)fmax(1, round(info->paper_columns / shrink));
    picture->height = (int)fmax(1, round(info->paper_rows / shrink));
    picture->pixels = calloc((size_t)picture->width * (size_t)picture->height, sizeof(uint32_t));
    return picture->pixels || as_fail(error, AS_FAILED, "out of memory");
}

// Each pixel of a row becomes the mean of its texels in the rows given.
static void shrink_colors(const AsColor *texels, int columns, int rows, uint32_t *pixels,
                          int width) {
    for (int x = 0; x < width; x++) {
        const int first = x * columns / width, end = (x + 1) * columns / width;
        double red = 0, green = 0, blue = 0;
        for (int row = 0; row < rows; row++) {
            for (int column = first; column < end; column++) {
                const AsColor color = texels[row * columns + column];
                red += color.r;
                green += color.g;
                blue += color.b;
            }
        }
        const double count = rows * (end - first);
        pixels[x] = (uint32_t)lround(red / count) << 16 | (uint32_t)lround(green / count) << 8 |
                    (uint32_t)lround(blue / count);
    }
}

static bool draw_painting(AsSim *sim, AsPicture picture, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    const int most_rows = info.paper_rows / picture.height + 1;
    AsColor *texels = malloc((size_t)most_rows * (size_t)info.paper_columns * sizeof *texels);
    if (!texels) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    bool ok = true;
    for (int y = 0; ok && y < picture.height; y++) {
        const int first = y * info.paper_rows / picture.height;
        const int rows = (y + 1) * info.paper_rows / picture.height - first;
        ok = as_sim_read_colors(sim, first, rows, texels, error);
        if (ok) {
            shrink_colors(texels, info.paper_columns, rows,
                          picture.pixels + (size_t)y * (size_t)picture.width, picture.width);
        }
    }
    free(texels);
    return ok;
}

static void begin_paper(FILE *page, const AsInfo *info, const char *title) {
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "%s, %.4g × %.4g cm", title,
                 100 * info->texel_size * info->paper_columns,
                 100 * info->texel_size * info->paper_rows);
    (void)fprintf(page, "<div class=\"paper\" style=\"aspect-ratio:%d/%d;max-width:%.3frem\">",
                  info->paper_columns, info->paper_rows,
                  (double)TALLEST_REM * info->paper_columns / info->paper_rows);
}

bool report_painting(FILE *page, const Result *result, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    AsPicture picture;
    begin_paper(page, &info, "The painting");
    const bool ok = allocate_picture(&info, 1, &picture, error) &&
                    draw_painting(result->sim, picture, error) &&
                    report_image(page, picture, "The painting", error);
    free(picture.pixels);
    (void)fputs("</div></figure>\n", page);
    return ok;
}

static void write_marks(FILE *page, const Result *result, const AsInfo *info) {
    const FilmArea area = film_area_of_spec(&result->scene->film, info);
    (void)fprintf(page, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
                  info->paper_columns, info->paper_rows);
    if (result->scene->film.size[0] > 0) {
        (void)fprintf(page, "<path d=\"M%g %gh%gv%gH%gz\"/>", area.left, area.top, area.width,
                      area.height, area.left);
    }
    const double *center = result->film.pattern.center;
    if (!isnan(center[0])) {
        (void)fprintf(page, "<path stroke-dasharray=\"4 4\" d=\"M%g %gh%gM%g %gv%g\"/>", area.left,
                      info->paper_rows / 2.0 - center[1] / info->texel_size, area.width,
                      info->paper_columns / 2.0 + center[0] / info->texel_size, area.top,
                      area.height);
    }
    (void)fputs("</svg>", page);
}

bool report_thickness_map(FILE *page, const Result *result, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    AsPicture picture;
    double top_um = 1;
    const double gauge_texels = result->scene->film.gauge_mm / 1000 / info.texel_size;
    begin_paper(page, &info, "Thickness map");
    const bool ok =
        allocate_picture(&info, gauge_texels, &picture, error) &&
        thickness_find_top(result, &top_um, error) &&
        thickness_draw(result->sim, top_um, picture, picture.width, picture.height, error) &&
        report_image(page, picture, "The dry film's thickness", error);
    free(picture.pixels);
    write_marks(page, result, &info);
    html_end_box(page);
    report_heat_scale(page, top_um);
    (void)fputs("</figure>\n", page);
    return ok;
}
