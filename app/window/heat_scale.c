#include "app/window/heat_scale.h"

#include "render/render.h"
#include "sim/base/error.h"
#include "sim/io/text.h"

#include <stdlib.h>

#define SAMPLED_TEXELS (1 << 17)
#define SAMPLED_CELLS (1 << 15)

static const double held_share = 0.9;
static const double tops_um[] = {0.1, 0.2, 0.5, 1,   2,   5,   10,  20,
                                 50,  100, 200, 500, 1e3, 2e3, 5e3, 1e4};

static int level_holding(double thickness_um) {
    int level = 0;
    while (level + 1 < COUNT_OF(tops_um) && tops_um[level] < thickness_um) {
        level++;
    }
    return level;
}

// Volumes, by the level that holds their thickness.
typedef struct Paint {
    double levels[COUNT_OF(tops_um)];
    double total;
} Paint;

static void add_film(Paint *paint, double film_um, double area) {
    paint->levels[level_holding(film_um)] += film_um * area;
    paint->total += film_um * area;
}

static bool add_paper(Paint *paint, AsSim *sim, const AsInfo *info, AsError *error) {
    double *row_um = malloc((size_t)info->paper_columns * sizeof *row_um);
    if (!row_um) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const int stride = 1 + info->paper_rows / (SAMPLED_TEXELS / info->paper_columns);
    const double area = stride * info->texel_size * info->texel_size;
    bool ok = true;
    for (int row = stride / 2; ok && row < info->paper_rows; row += stride) {
        ok = as_sim_read_film(sim, row, 1, row_um, error);
        for (int column = 0; ok && column < info->paper_columns; column++) {
            add_film(paint, row_um[column], area);
        }
    }
    free(row_um);
    return ok;
}

// Takes a part's cells to be of one size.
static bool add_parts(Paint *paint, AsSim *sim, const AsInfo *info, AsError *error) {
    float *film_um = malloc(SAMPLED_CELLS * sizeof *film_um);
    if (!film_um) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const int per_part = SAMPLED_CELLS / info->part_count;
    const bool ok = as_sample_parts_film(sim, per_part, film_um, error);
    for (int part = 0; ok && part < info->part_count; part++) {
        const double area = as_sim_part_info(sim, part).area_m2 / per_part;
        for (int i = 0; i < per_part; i++) {
            add_film(paint, film_um[part * per_part + i], area);
        }
    }
    free(film_um);
    return ok;
}

bool heat_scale_fit(AsSim *sim, double *max_um, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    Paint paint = {0};
    const bool ok = (!info.has_paper || add_paper(&paint, sim, &info, error)) &&
                    (info.part_count == 0 || add_parts(&paint, sim, &info, error));
    double held = 0;
    for (int level = 0;
         level < COUNT_OF(tops_um) && (level == 0 || held < held_share * paint.total); level++) {
        held += paint.levels[level];
        *max_um = tops_um[level];
    }
    return ok;
}

double heat_scale_next(double max_um, bool upwards) {
    const int level = level_holding(max_um) + (upwards ? 1 : -1);
    return level >= 0 && level < COUNT_OF(tops_um) ? tops_um[level] : max_um;
}
