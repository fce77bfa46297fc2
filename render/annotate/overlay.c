#include "render/annotate/overlay.h"

#include "render/annotate/legend.h"
#include "render/camera.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_ROWS = 12,
    LABEL_COLUMNS = 11,
    VALUE_COLUMNS = 11,
    PANEL_COLUMNS = LABEL_COLUMNS + VALUE_COLUMNS + 3,
    FOOT_GLYPHS = 13 // the height of a toolbar and a message of two lines, in glyph widths
};

typedef struct Row {
    const char *label;
    char value[32];
    AsColor color;
} Row;

typedef struct Table {
    Row rows[MAX_ROWS];
    int count;
} Table;

static Row *add_row(Table *table, const char *label, AsColor color) {
    Row *row = &table->rows[table->count++];
    *row = (Row){.label = label, .color = color};
    return row;
}

static void add_text(Table *table, const char *label, AsColor color, const char *text) {
    Row *row = add_row(table, label, color);
    (void)snprintf(row->value, sizeof row->value, "%s", text);
}

static void add_number(Table *table, const char *label, AsColor color, double number, int decimals,
                       const char *unit) {
    Row *row = add_row(table, label, color);
    (void)snprintf(row->value, sizeof row->value, "%.*f%s", decimals, number, unit);
}

static void add_count(Table *table, const char *label, AsColor color, uint64_t count) {
    static const char *const units[] = {"", " k", " M", " G", " T", " P", " E"};
    double number = (double)count;
    int unit = 0;
    while (number >= 999.95) {
        number /= 1000;
        unit++;
    }
    add_number(table, label, color, number, unit > 0 ? 1 : 0, units[unit]);
}

static const char *backend_name(const AsInfo *info) {
    if (info->backend == AS_BACKEND_CUDA) {
        return info->memory == AS_MEMORY_MANAGED ? "CUDA managed" : "CUDA device";
    }
    if (info->simd == AS_SIMD_PORTABLE) {
        return "CPU";
    }
    return info->simd == AS_SIMD_AVX512 ? "CPU AVX-512" : "CPU AVX2";
}

static Table figures(const Overlay *overlay, const AsSim *sim) {
    const AsInfo info = as_sim_info(sim);
    const AsTotals totals = as_sim_totals(sim);
    Table table = {0};
    add_text(&table, "back end", overlay_bright, backend_name(&info));
    if (overlay->paused) {
        add_text(&table, "fps", overlay_amber, "paused");
    } else if (overlay->fps > 0) {
        add_number(&table, "fps", overlay_bright, overlay->fps, 0, "");
    }
    add_number(&table, "time", overlay_bright, (double)info.frame / AS_FRAMES_PER_SECOND, 2, " s");
    add_count(&table, "emitted", overlay_bright, totals.particles.emitted);
    add_count(&table, "in the air", overlay_bright, totals.particles.airborne);
    if (info.has_paper) {
        add_count(&table, "on paper", overlay_bright, totals.particles.on_paper);
    }
    if (info.part_count > 0) {
        add_count(&table, "on parts", overlay_bright, totals.particles.on_parts);
    }
    if (isnan(totals.transfer_efficiency)) {
        add_text(&table, "efficiency", overlay_bright, "-");
    } else {
        add_number(&table, "efficiency", overlay_bright, 100 * totals.transfer_efficiency, 1, " %");
    }
    if (totals.particles.refused > 0) {
        add_count(&table, "refused", overlay_amber, totals.particles.refused);
    }
    if (!overlay->paused && overlay->fps > 0 && overlay->speed < 0.95) {
        add_number(&table, "slowed to", overlay_amber, 100 * overlay->speed, 0, " %");
    }
    if (overlay->slow_motion > 1) {
        Row *row = add_row(&table, "slow motion", overlay_amber);
        (void)snprintf(row->value, sizeof row->value, "1/%d", overlay->slow_motion);
    }
    if (overlay->recording) {
        add_text(&table, "recording", overlay_amber, "on");
    }
    return table;
}

int overlay_right(const AsFont *font) {
    return PANEL_COLUMNS * font->glyph_width;
}

static void draw_table(AsPicture picture, const AsFont *font, const Table *table) {
    const int margin = font->glyph_width;
    const int width = (LABEL_COLUMNS + VALUE_COLUMNS) * font->glyph_width;
    as_draw_panel(picture, margin, margin, width + 2 * margin,
                  table->count * font->glyph_height + 2 * margin);
    for (int i = 0; i < table->count; i++) {
        const Row *row = &table->rows[i];
        const int top = 2 * margin + i * font->glyph_height;
        as_draw_text(picture, font, 2 * margin, top, overlay_dim, row->label);
        as_draw_text(picture, font, 2 * margin + width - as_text_width(font, row->value), top,
                     row->color, row->value);
    }
}

// Following the picture's size keeps the text readable on a dense screen.
static int font_size(int width, int height) {
    return (int)fmax(11.0, fmin(height / 55.0, width / 64.0));
}

AsCamera overlay_face_on(const AsSimDef *def, double fov_deg, int width, int height, bool insists) {
    const double glyph = ceil(0.61 * font_size(width, height)); // at least the font's width
    const AsPixel top_left = {(PANEL_COLUMNS + 2) * glyph, 2 * glyph, width, height};
    const AsPixel bottom_right = {width - 2 * glyph, height - FOOT_GLYPHS * glyph, width, height};
    const double least_share = insists ? 0.25 : 0.7;
    if (bottom_right.x - top_left.x < least_share * width ||
        bottom_right.y - top_left.y < least_share * height) {
        return as_camera_face_on(def, fov_deg, (double)width / height);
    }
    return as_camera_face_on_between(def, fov_deg, top_left, bottom_right);
}

bool overlay_fit_font(Overlay *overlay, AsPicture picture, AsError *error) {
    const int size = font_size(picture.width, picture.height);
    if (overlay->font.size == size) {
        return true;
    }
    as_font_destroy(&overlay->font);
    return as_font_create(&overlay->font, size, error);
}

bool overlay_draw(Overlay *overlay, AsPicture picture, const AsSim *sim, const AsViewStyle *style,
                  AsError *error) {
    if (!overlay_fit_font(overlay, picture, error)) {
        return false;
    }
    const Table table = figures(overlay, sim);
    draw_table(picture, &overlay->font, &table);
    legend_draw(style, as_sim_info(sim).model, picture, &overlay->font);
    return true;
}

void overlay_destroy(Overlay *overlay) {
    as_font_destroy(&overlay->font);
}
