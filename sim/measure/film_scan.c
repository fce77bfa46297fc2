#include "sim/measure/film_scan.h"

#include "sim/base/error.h"
#include "sim/def/paper_basis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_TEXELS (1 << 17)
#define SLIVER 1e-9 // of a texel: what rounding leaves of an edge that lies on a texel's

// A scan on its way down the paper.
typedef struct Progress {
    const FilmScan *scan;
    int row;
    bool has_paint;
    double *band; // for each column of the paper, the sum of its texels in this row of cells
    double *cells;
} Progress;

FilmArea film_area_of_paper(const AsInfo *info) {
    return (FilmArea){0, 0, info->paper_columns, info->paper_rows};
}

FilmArea film_area_of_spec(const FilmSpec *spec, const AsInfo *info) {
    if (spec->size[0] == 0) {
        return film_area_of_paper(info);
    }
    const double x = info->paper_columns / 2.0 + spec->center[0] / info->texel_size;
    const double y = info->paper_rows / 2.0 - spec->center[1] / info->texel_size;
    const double half_width = spec->size[0] / info->texel_size / 2;
    const double half_height = spec->size[1] / info->texel_size / 2;
    const double left = fmax(x - half_width, 0), top = fmax(y - half_height, 0);
    const double width = fmin(x + half_width, info->paper_columns) - left;
    const double height = fmin(y + half_height, info->paper_rows) - top;
    return width > SLIVER && height > SLIVER ? (FilmArea){left, top, width, height} : (FilmArea){0};
}

FilmScan film_scan_of_cells(FilmArea area, double side, FilmRowVisitor *visit, void *context) {
    return (FilmScan){area, (int)fmax(1, round(area.width / side)),
                      (int)fmax(1, round(area.height / side)), visit, context};
}

PaperGrid paper_grid_of(const FilmScan *scan, const AsPaperDef *paper, const AsInfo *info) {
    const AsBasis basis = as_paper_basis(paper);
    const FilmArea area = scan->area;
    const double texel = info->texel_size;
    const AsVector corner = as_vector_mix(basis.x, area.left - info->paper_columns / 2.0, basis.y,
                                          info->paper_rows / 2.0 - area.top);
    return (PaperGrid){as_vector_mix(basis.origin, 1, corner, texel),
                       as_vector_mix(basis.x, texel * area.width / scan->columns, basis.y, 0),
                       as_vector_mix(basis.x, 0, basis.y, -texel * area.height / scan->rows),
                       basis.z};
}

AsVector paper_grid_point(const PaperGrid *grid, double column, double row) {
    return as_vector_mix(grid->corner, 1, as_vector_mix(grid->across, column, grid->down, row), 1);
}

void film_scan_keep(void *context, int row, const double *cells_um, int columns) {
    memcpy((double *)context + (size_t)row * (size_t)columns, cells_um,
           (size_t)columns * sizeof *cells_um);
}

static double edge(double start, double length, int index, int count, int texels) {
    const double place = fmin(start + length * index / count, texels);
    const double nearest = (int)(place + 0.5);
    return fabs(place - nearest) < SLIVER ? nearest : place;
}

static double sum_between(const double *texels, double from, double to) {
    const int first = (int)from, last = (int)to;
    if (first == last) {
        return to > from ? texels[first] * (to - from) : 0;
    }
    double sum = texels[first] * (first + 1 - from);
    for (int i = first + 1; i < last; i++) {
        sum += texels[i];
    }
    return to > last ? sum + texels[last] * (to - last) : sum;
}

static void finish_row(Progress *progress, int texels) {
    const FilmScan *scan = progress->scan;
    const FilmArea area = scan->area;
    if (progress->has_paint) {
        const double per_area = scan->columns / area.width * scan->rows / area.height;
        double left = edge(area.left, area.width, 0, scan->columns, texels);
        for (int x = 0; x < scan->columns; x++) {
            const double right = edge(area.left, area.width, x + 1, scan->columns, texels);
            progress->cells[x] = per_area * sum_between(progress->band, left, right);
            left = right;
        }
        memset(progress->band, 0, (size_t)texels * sizeof *progress->band);
    } else {
        memset(progress->cells, 0, (size_t)scan->columns * sizeof *progress->cells);
    }
    progress->has_paint = false;
    scan->visit(scan->context, progress->row++, progress->cells, scan->columns);
}

// `texels_um` is NULL for a bare row.
static void take_row(Progress *progress, const AsInfo *info, int y, const double *texels_um) {
    const FilmScan *scan = progress->scan;
    const FilmArea area = scan->area;
    while (progress->row < scan->rows) {
        const double top = edge(area.top, area.height, progress->row, scan->rows, info->paper_rows);
        const double bottom =
            edge(area.top, area.height, progress->row + 1, scan->rows, info->paper_rows);
        const double overlap = fmin(bottom, y + 1) - fmax(top, y);
        if (texels_um && overlap > 0) {
            progress->has_paint = true;
            for (int x = 0; x < info->paper_columns; x++) {
                progress->band[x] += overlap * texels_um[x];
            }
        }
        if (bottom > y + 1) {
            return;
        }
        finish_row(progress, info->paper_columns);
    }
}

static bool is_bare(const double *texels_um, int count) {
    for (int x = 0; x < count; x++) {
        if (texels_um[x] > 0) {
            return false;
        }
    }
    return true;
}

static bool pass_over(AsSim *sim, Progress *scans, int count, double *block, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    int first = info.paper_rows, end = 0;
    for (int i = 0; i < count; i++) {
        const FilmArea area = scans[i].scan->area;
        first = (int)fmin(first, area.top);
        end = (int)fmin(fmax(end, ceil(area.top + area.height)), info.paper_rows);
    }
    const int block_rows = BLOCK_TEXELS / info.paper_columns;
    for (int y = first; y < end; y++) {
        const int in_block = (y - first) % block_rows;
        if (in_block == 0 &&
            !as_sim_read_film(sim, y, (int)fmin(block_rows, end - y), block, error)) {
            return false;
        }
        const double *row = block + (size_t)in_block * (size_t)info.paper_columns;
        const bool bare = is_bare(row, info.paper_columns);
        for (int i = 0; i < count; i++) {
            take_row(&scans[i], &info, y, bare ? NULL : row);
        }
    }
    return true;
}

bool film_scan(AsSim *sim, const FilmScan *scans, int count, AsError *error) {
    const size_t texels = (size_t)as_sim_info(sim).paper_columns;
    size_t numbers = BLOCK_TEXELS;
    for (int i = 0; i < count; i++) {
        numbers += texels + (size_t)scans[i].columns;
    }
    double *block = calloc(numbers, sizeof *block);
    Progress *progress = calloc((size_t)count, sizeof *progress);
    bool ok = false;
    if (block && progress) {
        double *next = block + BLOCK_TEXELS;
        for (int i = 0; i < count; i++) {
            progress[i] = (Progress){.scan = &scans[i], .band = next, .cells = next + texels};
            next += texels + (size_t)scans[i].columns;
        }
        ok = pass_over(sim, progress, count, block, error);
    } else {
        as_fail(error, AS_FAILED, "out of memory while reading the paper");
    }
    free(progress);
    free(block);
    return ok;
}
