#include "sim/measure/spray_pattern.h"

#include <math.h>
#include <stdlib.h>

#define TAIL 0.05
#define MOMENT_CELLS 256
#define SLANT_CELLS 2048
#define SLANT_BINS AS_MAX_RESOLUTION

// Places are in texels, right and up from the middle of the area.
struct PatternSums {
    FilmScan grid; // the one being summed
    int columns, rows;
    double by_column[AS_MAX_RESOLUTION], by_row[AS_MAX_RESOLUTION];
    double paint, x, y, xx, yy, xy;
    double cosine, sine, diagonal;
    double along[SLANT_BINS], across[SLANT_BINS];
};

static double cell_x(const FilmScan *grid, int column) {
    return grid->area.width * ((column + 0.5) / grid->columns - 0.5);
}

static double cell_y(const FilmScan *grid, int row) {
    return grid->area.height * (0.5 - (row + 0.5) / grid->rows);
}

static void add_moments(void *context, int row, const double *cells_um, int columns) {
    PatternSums *sums = context;
    const double y = cell_y(&sums->grid, row);
    for (int column = 0; column < columns; column++) {
        const double x = cell_x(&sums->grid, column), paint = cells_um[column];
        sums->paint += paint;
        sums->x += paint * x;
        sums->y += paint * y;
        sums->xx += paint * x * x;
        sums->yy += paint * y * y;
        sums->xy += paint * x * y;
    }
}

static int slant_bin(const PatternSums *sums, double place) {
    return (int)((SLANT_BINS - 1) * (place / sums->diagonal + 0.5));
}

static void add_at_a_slant(void *context, int row, const double *cells_um, int columns) {
    PatternSums *sums = context;
    const double y = cell_y(&sums->grid, row);
    for (int column = 0; column < columns; column++) {
        if (cells_um[column] > 0) {
            const double x = cell_x(&sums->grid, column);
            sums->along[slant_bin(sums, x * sums->cosine + y * sums->sine)] += cells_um[column];
            sums->across[slant_bin(sums, y * sums->cosine - x * sums->sine)] += cells_um[column];
        }
    }
}

static FilmScan grid_of_at_most(FilmArea area, int cells, FilmRowVisitor *visit, void *context) {
    return film_scan_of_cells(area, fmax(1, fmax(area.width, area.height) / cells), visit, context);
}

PatternSums *spray_pattern_start(FilmArea area, FilmScan scans[PATTERN_SCANS]) {
    PatternSums *sums = calloc(1, sizeof *sums);
    if (sums) {
        const FilmScan texels = film_scan_of_cells(area, 1, NULL, NULL);
        sums->columns = texels.columns;
        sums->rows = texels.rows;
        sums->grid = grid_of_at_most(area, MOMENT_CELLS, add_moments, sums);
        scans[0] = (FilmScan){area, sums->columns, 1, film_scan_keep, sums->by_column};
        scans[1] = (FilmScan){area, 1, sums->rows, film_scan_keep, sums->by_row};
        scans[2] = sums->grid;
    }
    return sums;
}

double paint_quantile(const double *bins, int count, double share) {
    double left = 0;
    for (int i = 0; i < count; i++) {
        left += share * bins[i];
    }
    for (int i = 0; i < count; i++) {
        if (bins[i] >= left) {
            return (i + left / bins[i]) / count;
        }
        left -= bins[i];
    }
    return 1;
}

double paint_middle_span(const double *bins, int count) {
    return paint_quantile(bins, count, 1 - TAIL) - paint_quantile(bins, count, TAIL);
}

// The angle of the paint's long axis, or 0 if it follows one of the paper's.
static double slant(const PatternSums *sums) {
    const double xx = sums->xx - sums->x * sums->x / sums->paint;
    const double yy = sums->yy - sums->y * sums->y / sums->paint;
    const double xy = sums->xy - sums->x * sums->y / sums->paint;
    const double rounding = 1e-9 * (sums->xx + sums->yy); // paint in one line has no correlation
    return fabs(xy) > LEAST_SLANT * sqrt(fabs(xx * yy)) + rounding ? atan2(2 * xy, xx - yy) / 2 : 0;
}

bool spray_pattern_finish(PatternSums *sums, AsSim *sim, SprayPattern *pattern, AsError *error) {
    *pattern = NO_SPRAY_PATTERN;
    if (sums->paint == 0) {
        return true;
    }
    const AsInfo info = as_sim_info(sim);
    const FilmArea area = sums->grid.area;
    const double column =
        area.left + area.width * paint_quantile(sums->by_column, sums->columns, 0.5);
    const double row = area.top + area.height * paint_quantile(sums->by_row, sums->rows, 0.5);
    pattern->center[0] = info.texel_size * (column - info.paper_columns / 2.0);
    pattern->center[1] = info.texel_size * (info.paper_rows / 2.0 - row);
    pattern->width_x =
        info.texel_size * area.width * paint_middle_span(sums->by_column, sums->columns);
    pattern->width_y = info.texel_size * area.height * paint_middle_span(sums->by_row, sums->rows);

    double along = pattern->width_x, across = pattern->width_y;
    const double angle = slant(sums);
    if (angle != 0) {
        sums->cosine = cos(angle);
        sums->sine = sin(angle);
        sums->diagonal = hypot(area.width, area.height);
        sums->grid = grid_of_at_most(area, SLANT_CELLS, add_at_a_slant, sums);
        if (!film_scan(sim, &sums->grid, 1, error)) {
            return false;
        }
        along = info.texel_size * sums->diagonal * paint_middle_span(sums->along, SLANT_BINS);
        across = info.texel_size * sums->diagonal * paint_middle_span(sums->across, SLANT_BINS);
    }
    pattern->width = fmin(along, across);
    pattern->length = fmax(along, across);
    pattern->angle_deg = angle * 180 / M_PI;
    if (across > along) {
        pattern->angle_deg += angle > 0 ? -90 : 90;
    }
    return true;
}
