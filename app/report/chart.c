#include "app/report/chart.h"

#include "app/report/html.h"
#include "sim/base/ticks.h"
#include "sim/io/text.h"

#include <math.h>

enum {
    WIDTH = 440,
    HEIGHT = 270,
    LEFT = 62,
    RIGHT = WIDTH - 18,
    TOP = 10,
    BOTTOM = HEIGHT - 44,
    MOST_TICKS = 7
};

#define ROUNDING 1e-6
#define BAND_COLOR "#cfe9d6"

// They differ for every kind of colour vision. Further series repeat them with dashes.
static const char *const colors[] = {"#0b63b0", "#d55e00", "#00916a", "#b8549a",
                                     "#c99400", "#3fa9e0", "#30343c"};
static const char *const dashes[] = {"none", "6 3", "2 3"};

typedef struct Scale {
    const ChartAxis *axis;
    bool is_x;
    double low, high; // of the logarithms, on such an axis
} Scale;

static double measure(const Scale *scale, double value) {
    return scale->axis->logarithmic ? log10(value) : value;
}

static double place(const Scale *scale, double value) {
    const double share = (measure(scale, value) - scale->low) / (scale->high - scale->low);
    return scale->is_x ? LEFT + share * (RIGHT - LEFT) : BOTTOM - share * (BOTTOM - TOP);
}

static void include(Scale *scale, double value) {
    if (isfinite(measure(scale, value))) {
        scale->low = fmin(scale->low, measure(scale, value));
        scale->high = fmax(scale->high, measure(scale, value));
    }
}

static void include_series(Scale *scale, const Series *series) {
    const int count = series->count + (scale->is_x && series->style == SERIES_BARS);
    for (int i = 0; i < count; i++) {
        include(scale, scale->is_x ? series->x[i] : series->y[i]);
        if (!scale->is_x && series->error) {
            include(scale, series->y[i] - series->error[i]);
            include(scale, series->y[i] + series->error[i]);
        }
    }
}

static Scale fit_scale(const Chart *chart, bool is_x) {
    const ChartAxis *axis = is_x ? &chart->x : &chart->y;
    if (axis->names) {
        return (Scale){axis, is_x, -0.5, axis->name_count - 0.5};
    }
    Scale scale = {axis, is_x, INFINITY, -INFINITY};
    for (int i = 0; i < chart->series_count; i++) {
        include_series(&scale, &chart->series[i]);
    }
    include(&scale, axis->from_zero ? 0 : (double)NAN);
    if (axis->band.name) {
        include(&scale, axis->band.low);
        include(&scale, axis->band.high);
    }
    if (scale.low > scale.high || (scale.low == 0 && scale.high == 0)) {
        return (Scale){axis, is_x, 0, 1};
    }
    if (scale.high - scale.low <= ROUNDING * fabs(scale.high)) {
        scale.low -= 0.1 * fabs(scale.low);
        scale.high += 0.1 * fabs(scale.high);
    }
    if (!is_x && !axis->logarithmic) {
        const double step = tick_step(scale.high - scale.low, MOST_TICKS);
        scale.low = step * floor(scale.low / step + ROUNDING);
        scale.high = step * ceil(scale.high / step - ROUNDING);
    }
    return scale;
}

static void write_text(FILE *page, double x, double y, const char *anchor, bool is_upright,
                       const char *text) {
    (void)fprintf(page, "<text transform=\"translate(%.1f %.1f)%s\" text-anchor=\"%s\">", x, y,
                  is_upright ? " rotate(-90)" : "", anchor);
    text_write_markup(page, text);
    (void)fputs("</text>\n", page);
}

static void write_tick(FILE *page, const Scale *scale, double value, const char *name) {
    const double measured = measure(scale, value), slack = ROUNDING * (scale->high - scale->low);
    if (measured < scale->low - slack || measured > scale->high + slack) {
        return;
    }
    char number[32];
    (void)snprintf(number, sizeof number, "%g", value + 0.0); // the sum has no sign at zero
    const double at = place(scale, value);
    if (scale->is_x) {
        (void)fprintf(page, "<path class=\"grid\" d=\"M%.1f %dV%d\"/>", at, TOP, BOTTOM);
        write_text(page, at, BOTTOM + 17, "middle", false, name ? name : number);
    } else {
        (void)fprintf(page, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, at, RIGHT);
        write_text(page, LEFT - 6, at + 4, "end", false, name ? name : number);
    }
}

static void write_decades(FILE *page, const Scale *scale) {
    const int stride = 1 + (int)((scale->high - scale->low) / MOST_TICKS);
    for (int decade = (int)floor(scale->low); decade <= scale->high + ROUNDING; decade += stride) {
        write_tick(page, scale, pow(10, decade), NULL);
        if (scale->high - scale->low < 3) {
            write_tick(page, scale, 2 * pow(10, decade), NULL);
            write_tick(page, scale, 5 * pow(10, decade), NULL);
        }
    }
}

static void write_ticks(FILE *page, const Scale *scale) {
    const ChartAxis *axis = scale->axis;
    if (axis->names) {
        for (int i = 0; i < axis->name_count; i += 1 + axis->name_count / MOST_TICKS) {
            write_tick(page, scale, i, axis->names[i]);
        }
    } else if (axis->logarithmic && scale->high - scale->low >= 1) {
        write_decades(page, scale);
    } else {
        const double low = axis->logarithmic ? pow(10, scale->low) : scale->low;
        const double high = axis->logarithmic ? pow(10, scale->high) : scale->high;
        const double step = tick_step(high - low, MOST_TICKS + !scale->is_x);
        for (int i = 0; i <= MOST_TICKS + 2; i++) {
            write_tick(page, scale, step * (floor(low / step) + i), NULL);
        }
    }
}

static void write_box(FILE *page, double left, double top, double right, double bottom,
                      const char *color) {
    (void)fprintf(page, "<path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\" fill=\"%s\" stroke=\"none\"/>\n",
                  left, top, right, bottom, left, color);
}

static void write_band(FILE *page, const Scale *scale) {
    const ChartBand band = scale->axis->band;
    if (band.name && scale->is_x) {
        write_box(page, place(scale, band.low), TOP, place(scale, band.high), BOTTOM, BAND_COLOR);
    } else if (band.name) {
        write_box(page, LEFT, place(scale, band.high), RIGHT, place(scale, band.low), BAND_COLOR);
    }
}

static void write_bars(FILE *page, const Series *series, const Scale *x, const Scale *y) {
    for (int i = 0; i < series->count; i++) {
        const double left = place(x, series->x[i]), right = place(x, series->x[i + 1]);
        if (series->y[i] > 0 && right > left) {
            const double gap = fmin(0.5, (right - left) / 4);
            write_box(page, left + gap, place(y, series->y[i]), right - gap, BOTTOM, "inherit");
        }
    }
}

static void write_line(FILE *page, const Series *series, const Scale *x, const Scale *y,
                       const char *dash) {
    (void)fprintf(page, "<path class=\"curve\" stroke-dasharray=\"%s\" d=\"", dash);
    bool is_joined = false;
    for (int i = 0; i < series->count; i++) {
        const double across = place(x, series->x[i]), down = place(y, series->y[i]);
        if (isfinite(across + down)) {
            (void)fprintf(page, "%c%.1f %.1f", is_joined ? 'L' : 'M', across, down);
        }
        is_joined = isfinite(across + down);
    }
    (void)fputs("\"/>\n", page);
}

static void write_dots(FILE *page, const Series *series, const Scale *x, const Scale *y) {
    for (int i = 0; i < series->count; i++) {
        const double across = place(x, series->x[i]), down = place(y, series->y[i]);
        if (!isfinite(across + down)) {
            continue;
        }
        (void)fprintf(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.2\"/>", across, down);
        const double error = series->error ? series->error[i] : (double)NAN;
        const double low = place(y, series->y[i] - error), high = place(y, series->y[i] + error);
        if (isfinite(low + high)) {
            (void)fprintf(page, "<path d=\"M%.1f %.1fV%.1f\"/>", across, low, high);
        }
    }
}

static const char *color_of(int series) {
    return colors[series % COUNT_OF(colors)];
}

static const char *dash_of(int series) {
    return dashes[series / COUNT_OF(colors) % COUNT_OF(dashes)];
}

static void write_key_entry(FILE *page, const char *name, const char *color, const char *dash,
                            bool is_line) {
    if (name) {
        (void)fprintf(page,
                      "<span><svg viewBox=\"0 0 20 12\"><path d=\"M0 6h20\" stroke=\"%s\" "
                      "stroke-dasharray=\"%s\" stroke-width=\"%d\"/></svg>",
                      color, dash, is_line ? 3 : 12);
        text_write_markup(page, name);
        (void)fputs("</span>\n", page);
    }
}

static void write_key(FILE *page, const Chart *chart) {
    html_begin_box(page, "key");
    for (int i = 0; i < chart->series_count; i++) {
        const Series *series = &chart->series[i];
        write_key_entry(page, series->name, color_of(i), dash_of(i), series->style != SERIES_BARS);
    }
    write_key_entry(page, chart->x.band.name, BAND_COLOR, "none", false);
    write_key_entry(page, chart->y.band.name, BAND_COLOR, "none", false);
    html_end_box(page);
}

void chart_write(FILE *page, const Chart *chart) {
    const Scale x = fit_scale(chart, true), y = fit_scale(chart, false);
    (void)fputs("<figure>\n", page);
    html_element(page, "figcaption", NULL, "%s", chart->title);
    (void)fprintf(page, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", WIDTH, HEIGHT);
    text_write_markup(page, chart->title);
    (void)fputs("\">\n", page);
    write_band(page, &x);
    write_band(page, &y);
    write_ticks(page, &x);
    write_ticks(page, &y);
    write_text(page, (LEFT + RIGHT) / 2.0, HEIGHT - 6, "middle", false, chart->x.label);
    write_text(page, 12, (TOP + BOTTOM) / 2.0, "middle", true, chart->y.label);
    for (int i = 0; i < chart->series_count; i++) {
        const Series *series = &chart->series[i];
        (void)fprintf(page, "<g fill=\"%s\" stroke=\"%s\">", color_of(i), color_of(i));
        if (series->style == SERIES_BARS) {
            write_bars(page, series, &x, &y);
        } else {
            write_line(page, series, &x, &y, dash_of(i));
        }
        if (series->style == SERIES_DOTS) {
            write_dots(page, series, &x, &y);
        }
        (void)fputs("</g>\n", page);
    }
    (void)fprintf(page, "<path class=\"axes\" d=\"M%d %dV%dH%d\"/></svg>\n", LEFT, TOP, BOTTOM,
                  RIGHT);
    write_key(page, chart);
    (void)fputs("</figure>\n", page);
}
