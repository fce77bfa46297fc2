#include "sim/measure/wetness.h"

#include "sim/base/error.h"
#include "sim/scene/gauge/wetness_sum.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_TEXELS (1 << 16)

void wet_stats_add(WetStats *stats, AsWetness reading, double area_mm2, AsVector middle) {
    const AsWetness most = stats->most;
    stats->run_mm2 += reading.run_mm >= LEAST_RUN_MM ? area_mm2 : 0;
    stats->run_at = reading.run_mm > most.run_mm ? middle : stats->run_at;
    stats->most =
        (AsWetness){fmax(most.wet_um, reading.wet_um), fmax(most.wettest_um, reading.wettest_um),
                    fmax(most.drying_s, reading.drying_s), fmax(most.run_mm, reading.run_mm)};
}

typedef struct Patch {
    AsWetness sum;
    int texels;
} Patch;

// The first texel whose middle is in this patch or a later one.
static int first_texel(double start, double length, int patch, int patches) {
    return (int)ceil(start + length * patch / patches - 0.5);
}

static void take_row(const FilmScan *scan, const AsWetness *row, double texel_mm2, Patch *patches,
                     WetStats *stats) {
    int x = first_texel(scan->area.left, scan->area.width, 0, scan->columns);
    for (int column = 0; column < scan->columns; column++) {
        const int end = first_texel(scan->area.left, scan->area.width, column + 1, scan->columns);
        for (patches[column].texels += end - x; x < end; x++) {
            patches[column].sum = wetness_with(patches[column].sum, row[x], 1);
            if (row[x].run_mm > 0) {
                wet_stats_add(stats, row[x], texel_mm2, (AsVector){0});
            }
        }
    }
}

static void end_patches(Patch *patches, int count, WetStats *stats) {
    for (const Patch *patch = patches; patch < patches + count; patch++) {
        if (patch->sum.wettest_um > 0) {
            wet_stats_add(stats, wetness_with((AsWetness){0}, patch->sum, 1.0 / patch->texels), 0,
                          (AsVector){0});
        }
    }
    memset(patches, 0, (size_t)count * sizeof *patches);
}

bool wet_stats_of_paper(AsSim *sim, const FilmScan *patches, WetStats *stats, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    // A rectangle within one texel reads that texel.
    FilmScan scan = *patches;
    if (scan.area.width < 1 || scan.area.height < 1) {
        scan.area = (FilmArea){floor(scan.area.left), floor(scan.area.top), ceil(scan.area.width),
                               ceil(scan.area.height)};
    }
    AsWetness *block = malloc(BLOCK_TEXELS * sizeof *block);
    Patch *sums = calloc((size_t)scan.columns, sizeof *sums);
    bool ok = block && sums;
    if (!ok) {
        as_fail(error, AS_FAILED, "out of memory while reading the paper");
    }
    const int block_rows = BLOCK_TEXELS / info.paper_columns;
    const int first = first_texel(scan.area.top, scan.area.height, 0, scan.rows);
    const int end = first_texel(scan.area.top, scan.area.height, 1, 1);
    for (int y = first, row = 0; ok && y < end; y++) {
        const int in_block = (y - first) % block_rows;
        ok = in_block > 0 ||
             as_sim_read_wetness(sim, y, (int)fmin(block_rows, end - y), block, error);
        if (ok) {
            take_row(&scan, block + (size_t)in_block * (size_t)info.paper_columns,
                     1e6 * info.texel_size * info.texel_size, sums, stats);
        }
        if (ok && y + 1 >= first_texel(scan.area.top, scan.area.height, row + 1, scan.rows)) {
            end_patches(sums, scan.columns, stats);
            row++;
        }
    }
    free(sums);
    free(block);
    return ok;
}
