#include "app/report/html.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"
#include "sim/measure/film_stats.h"
#include "sim/scene/config_writer.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_TEXT 2048

static const char style_sheet[] =
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}\n"
    "body{max-width:62rem;margin:0 auto;padding:2rem 1rem;color:#1c2230;background:#fff;"
    "font:1rem/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
    "h1{margin:0;font-size:1.9rem;line-height:1.2}\n"
    "h2{margin:2.2rem 0 1rem;padding-bottom:.3rem;border-bottom:1px solid #d9dde5;"
    "font-size:1.2rem;break-after:avoid}\n"
    "h3{margin:1.6rem 0 .4rem;font-size:1.05rem;break-after:avoid}\n"
    "header p{margin:.3rem 0 1.2rem;color:#596275}\n"
    ".note,footer{color:#596275;font-size:.85rem}\n"
    "footer{margin-top:2rem}\n"
    ".notice,.warnings{margin:1rem 0;padding:.6rem .9rem;border-left:4px solid #7d879c;"
    "background:#f3f5f8}\n"
    ".warnings{padding-left:2rem;border-color:#d98a00;background:#fff6e3}\n"
    ".warnings li::first-letter{text-transform:uppercase}\n"
    ".tiles{display:grid;gap:.7rem;margin:.7rem 0;"
    "grid-template-columns:repeat(auto-fit,minmax(9rem,1fr))}\n"
    ".tiles div{padding:.7rem .9rem;border:1px solid #d9dde5;border-radius:6px}\n"
    ".tiles span{display:block;color:#596275;font-size:.85rem}\n"
    ".tiles b{font-size:1.7rem;font-weight:600}\n"
    ".columns{display:grid;gap:1.4rem 2rem;margin:1rem 0;align-items:start;"
    "grid-template-columns:repeat(auto-fill,minmax(min(21rem,100%),1fr))}\n"
    ".thirds{grid-template-columns:repeat(auto-fill,minmax(min(16rem,100%),1fr))}\n"
    ".thirds figcaption{font-size:.82rem}\n"
    "figure{position:relative;margin:0}\n"
    "figure,tr,.tiles,.warnings{break-inside:avoid}\n"
    "figcaption{margin-bottom:.4rem;font-size:.95rem;font-weight:600}\n"
    "svg,img{display:block;width:100%;height:auto}\n"
    "svg text{font-size:13px;fill:#596275}\n"
    ".triad{position:absolute;top:-.7rem;right:0;width:3rem}\n"
    ".key{display:flex;flex-wrap:wrap;gap:.1rem 1rem;margin:.3rem 0;font-size:.85rem}\n"
    ".key svg{display:inline;width:1.3em;margin-right:.35em}\n"
    ".grid{stroke:#1c223018}\n"
    ".axes{fill:none;stroke:#7d879c}\n"
    ".curve{fill:none;stroke-width:1.8;stroke-linejoin:round}\n"
    ".paper{position:relative;margin:auto;outline:1px solid #d9dde5}\n"
    ".paper img{height:100%}\n"
    ".paper svg{position:absolute;top:0;height:100%;fill:none;stroke:#fffb}\n"
    ".paper path{vector-effect:non-scaling-stroke}\n"
    ".stack{display:flex;height:1.6rem;margin-bottom:.8rem;border-radius:4px;overflow:hidden}\n"
    "th i{display:inline-block;width:.8em;height:.8em;margin-right:.5em;border-radius:2px;"
    "box-shadow:0 0 0 1px #0002}\n"
    ".scrolls{overflow-x:auto}\n"
    "table{width:100%;border-collapse:collapse;font-size:.92rem;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3rem .5rem;border-bottom:1px solid #e8ebf0;text-align:right}\n"
    "td{white-space:nowrap}\n"
    "th{font-weight:400}\n"
    "th:first-child{padding-left:0;text-align:left}\n"
    "thead th{border-color:#aab1c0;color:#596275;font-size:.85rem;vertical-align:bottom}\n"
    "pre{overflow-x:auto;padding:.9rem;border-radius:6px;background:#f3f5f8;font-size:.76rem}\n"
    "pre.command{font-size:.9rem;white-space:pre-wrap}\n"
    "@media print{html{font-size:10pt}body{max-width:none;padding:0}"
    "pre{white-space:pre-wrap}.scrolls{overflow:visible}}\n";

__attribute__((format(printf, 2, 0))) static void write_formatted(FILE *page, const char *format,
                                                                  va_list values) {
    char text[LONGEST_TEXT];
    (void)vsnprintf(text, sizeof text, format, values);
    text_write_markup(page, text);
}

void html_element(FILE *page, const char *tag, const char *style, const char *format, ...) {
    if (style) {
        (void)fprintf(page, "<%s class=\"%s\">", tag, style);
    } else {
        (void)fprintf(page, "<%s>", tag);
    }
    va_list values;
    va_start(values, format);
    write_formatted(page, format, values);
    va_end(values);
    (void)fprintf(page, "</%s>\n", tag);
}

void html_begin_page(FILE *page, const char *title, const char *subtitle) {
    (void)fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n",
                page);
    html_element(page, "title", NULL, "%s", title);
    (void)fprintf(page, "<style>\n%s</style>\n</head>\n<body>\n<header>\n", style_sheet);
    html_element(page, "h1", NULL, "%s", title);
    html_element(page, "p", NULL, "%s", subtitle);
    (void)fputs("</header>\n", page);
}

void html_end_page(FILE *page) {
    (void)fputs("<footer>Made by aerosol_sim " AEROSOL_VERSION ".</footer>\n</body>\n</html>\n",
                page);
}

void html_begin_box(FILE *page, const char *style) {
    (void)fprintf(page, "<div class=\"%s\">\n", style);
}

void html_end_box(FILE *page) {
    (void)fputs("</div>\n", page);
}

void html_tile(FILE *page, const char *label, const char *value, const char *unit,
               const char *note) {
    (void)fputs("<div>", page);
    html_element(page, "span", NULL, "%s", label);
    html_element(page, "b", NULL, "%s", value);
    text_write_markup(page, unit);
    html_element(page, "span", NULL, "%s", note);
    html_end_box(page);
}

HtmlTable html_begin_table(FILE *page, const char *const *headings, int columns) {
    html_begin_box(page, "scrolls");
    (void)fputs("<table>\n", page);
    if (headings) {
        (void)fputs("<thead><tr>", page);
        for (int i = 0; i < columns; i++) {
            html_element(page, "th", NULL, "%s", headings[i]);
        }
        (void)fputs("</tr></thead>\n", page);
    }
    return (HtmlTable){.page = page, .columns = columns};
}

void html_cell(HtmlTable *table, const char *format, ...) {
    const int column = table->cells++ % table->columns;
    (void)fputs(column == 0 ? "<tr><th>" : "<td>", table->page);
    if (table->swatch) {
        (void)fprintf(table->page, "<i style=\"background:%s\"></i>", table->swatch);
        table->swatch = NULL;
    }
    va_list values;
    va_start(values, format);
    write_formatted(table->page, format, values);
    va_end(values);
    (void)fputs(column == 0 ? "</th>" : "</td>", table->page);
    (void)fputs(column + 1 == table->columns ? "</tr>\n" : "", table->page);
}

void html_end_table(const HtmlTable *table) {
    (void)fputs("</table>\n", table->page);
    html_end_box(table->page);
}

Figure figure(double value, int digits) {
    Figure result = {"–"};
    if (isfinite(value)) {
        const double rounded_up = fabs(value) / (1 - 0.5 * pow(10, -digits)); // as 99.97 to 100
        const double decimals = value == 0 ? 0 : digits - 1 - floor(log10(rounded_up));
        (void)snprintf(result.text, sizeof result.text, "%.*f", (int)fmin(fmax(decimals, 0), 9),
                       value);
    }
    return result;
}

Figure percent(double share) {
    Figure result = {"–"};
    if (isfinite(share)) {
        const double margin = 100 * fmin(share, 1 - share);
        const double decimals = margin > 1e-9 ? fmax(1, ceil(-log10(margin) - 1e-9)) : 1;
        (void)snprintf(result.text, sizeof result.text, "%.*f", (int)decimals, 100 * share);
    }
    return result;
}

const char *air_in_words(const AsSimDef *def, AsAirModel used) {
    if (!def->air.jet && as_vector_length(def->air.wind) == 0) {
        return "still, with no jet and no wind";
    }
    if (used == AS_AIR_SOLVED) {
        return "solved on a grid round each can";
    }
    return def->part_count > 0 ? "closed form, which has no wakes and is doubtful in hollows"
                               : "closed form";
}

void html_illustrative(FILE *page, const AsScene *scene) {
    if (scene->def.model == AS_MODEL_SPRAY && !scene_is_calibrated(scene)) {
        html_element(page, "p", "notice",
                     "These results are illustrative, because not every can is calibrated. Trust "
                     "the trends, and calibrate before you rely on a figure.");
    }
}

void html_warnings(FILE *page, const Warnings *warnings) {
    if (warnings->count > 0) {
        html_element(page, "h2", NULL, "Warnings");
        (void)fputs("<ul class=\"warnings\">\n", page);
        for (int i = 0; i < warnings->count; i++) {
            html_element(page, "li", NULL, "%s", warnings->messages[i]);
        }
        (void)fputs("</ul>\n", page);
    }
}

bool html_config(FILE *page, const AsScene *scene, AsError *error) {
    char *text = config_text(scene, NAMES_AS_GIVEN, error);
    if (!text) {
        return false;
    }
    (void)fputs("<pre>", page);
    text_write_markup(page, text);
    (void)fputs("</pre>\n", page);
    free(text);
    return true;
}
