#include "sim/measure/film_stats.h"

#include "sim/base/error.h"
#include "sim/def/resolution.h"
#include "sim/io/text.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_TEXELS_ACROSS 3.5 // a pattern that has fewer reads over a tenth too wide

typedef struct Gauge {
    ReadingSums sums;
    double patch_mm2;
} Gauge;

bool paper_is_backdrop(const AsScene *scene) {
    return scene_coats_parts(scene) && (scene->film.size[0] == 0 || !scene->def.paper.enabled);
}

const char *maskers_of(const AsScene *scene) {
    for (int part = 0; part < scene->def.part_count; part++) {
        if (scene_is_mask(scene, part)) {
            return scene->stencil.blocked ? "masks and the stencil" : "masks";
        }
    }
    return "the stencil";
}

LandedPaint landed_paint(const AsScene *scene, const AsSim *sim) {
    double landed_mm3 = 0, parcels = 0;
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsTotals can = as_sim_can_totals(sim, i);
        if (can.solids_landed_mm3 > 0) {
            landed_mm3 += can.solids_landed_mm3;
            parcels +=
                can.solids_landed_mm3 * can.solids_emitted_mm3 / (double)can.particles.emitted;
        }
    }
    const AsTotals all = as_sim_totals(sim);
    const double of_any_can = all.solids_emitted_mm3 / (double)all.particles.emitted; // removed too
    return (LandedPaint){landed_mm3 > 0 ? parcels / landed_mm3 : of_any_can,
                         all.solids_landed_g / all.solids_landed_mm3, 1};
}

double paint_used_g(const AsTotals *totals) {
    return totals->solids_g + totals->solvent_g + totals->propellant_g;
}

double paint_used_ml(const AsTotals *totals) {
    return (totals->solids_emitted_mm3 + totals->solvent_mm3) / 1000;
}

bool scene_is_calibrated(const AsScene *scene) {
    for (int i = 0; i < scene->def.can_count; i++) {
        if (!scene->cans[i].calibrated) {
            return false;
        }
    }
    return scene->def.can_count > 0;
}

FilmScan film_gauge_scan(const FilmSpec *spec, const AsInfo *info) {
    const double side = fmax(1, spec->gauge_mm / 1000 / info->texel_size);
    return film_scan_of_cells(film_area_of_spec(spec, info), side, NULL, NULL);
}

static void take_readings(void *context, int row, const double *cells_um, int columns) {
    (void)row;
    Gauge *gauge = context;
    for (int x = 0; x < columns; x++) {
        readings_add(&gauge->sums, cells_um[x], gauge->patch_mm2);
    }
}

static void note_place(FilmStats *stats, FilmArea area, const AsInfo *info) {
    stats->center[0] = info->texel_size * (area.left + (area.width - info->paper_columns) / 2);
    stats->center[1] = info->texel_size * ((info->paper_rows - area.height) / 2 - area.top);
    stats->size[0] = info->texel_size * area.width;
    stats->size[1] = info->texel_size * area.height;
}

static bool scan_paper(AsSim *sim, FilmScan patches, SprayPattern *pattern, AsError *error) {
    FilmScan scans[1 + PATTERN_SCANS] = {patches};
    PatternSums *sums = spray_pattern_start(patches.area, scans + 1);
    if (!sums) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const bool ok = film_scan(sim, scans, 1 + PATTERN_SCANS, error) &&
                    spray_pattern_finish(sums, sim, pattern, error);
    free(sums);
    return ok;
}

// Those of each can, and after the last one those of all the cans that have been removed.
static AsTotals totals_of(const AsScene *scene, const AsSim *sim, int can) {
    if (can < scene->def.can_count) {
        return as_sim_can_totals(sim, can);
    }
    AsTotals rest = as_sim_totals(sim);
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsTotals own = as_sim_can_totals(sim, i);
        rest.particles.emitted -= own.particles.emitted;
        rest.particles.on_parts -= own.particles.on_parts;
        rest.solids_emitted_mm3 -= own.solids_emitted_mm3;
        rest.solids_landed_mm3 -= own.solids_landed_mm3;
        rest.solids_g -= own.solids_g;
        rest.solvent_g -= own.solvent_g;
        rest.propellant_g -= own.propellant_g;
    }
    rest.transfer_efficiency = rest.solids_landed_mm3 / rest.solids_emitted_mm3;
    return rest;
}

bool has_backdrop(const AsScene *scene) {
    return paper_is_backdrop(scene) && scene->def.paper.enabled;
}

// A can's particles all carry the same, so their count gives its share.
double job_share(const AsScene *scene, const AsTotals *can) {
    return has_backdrop(scene) ? (double)can->particles.on_parts / (double)can->particles.emitted
                               : can->transfer_efficiency;
}

// Returns the waste of all that has missed every surface, the backdrop too.
static double add_up_job(const AsScene *scene, const AsSim *sim, Job *job) {
    double landed_mm3 = 0, variance = 0, missed_g = 0;
    job->wasted_g = 0;
    for (int i = 0; i <= scene->def.can_count; i++) {
        const AsTotals can = totals_of(scene, sim, i);
        if (can.particles.emitted > 0) {
            const double share = job_share(scene, &can);
            landed_mm3 += can.solids_emitted_mm3 * share;
            variance += pow(can.solids_emitted_mm3, 2) * share * (1 - share) /
                        (double)can.particles.emitted;
            job->wasted_g += paint_used_g(&can) * (1 - share);
            missed_g += paint_used_g(&can) * (1 - can.transfer_efficiency);
        }
    }
    if (has_backdrop(scene)) {
        const double emitted_mm3 = as_sim_totals(sim).solids_emitted_mm3;
        job->efficiency = landed_mm3 / emitted_mm3;
        job->efficiency_error = sqrt(variance) / emitted_mm3;
    }
    return missed_g;
}

static void withhold_what_texels_blur(const AsScene *scene, double texel, FilmStats *stats) {
    const double least = LEAST_TEXELS_ACROSS * texel;
    static const char reason[] = "the texels are too wide for the spray; use paper.resolution = "
                                 "auto, or a smaller paper";
    SprayPattern *pattern = &stats->pattern;
    if (1000 * texel > 1.001 * scene->film.gauge_mm && stats->readings.mean_um > 0 &&
        fmin(pattern->width, as_narrowest_spot(&scene->def)) < least) {
        readings_withhold(&stats->readings);
        stats->withheld = reason;
    }
    double *widths[] = {&pattern->width, &pattern->length, &pattern->width_x, &pattern->width_y};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        stats->withheld = *widths[i] < least ? reason : stats->withheld;
        *widths[i] = *widths[i] < least ? NAN : *widths[i];
    }
}

bool film_stats_measure(const AsScene *scene, AsSim *sim, double on_paper_mm3, FilmStats *stats,
                        AsError *error) {
    Gauge gauge = {.sums = readings_start(&scene->film)};
    LandedPaint paint = landed_paint(scene, sim);
    const Readings none = readings_finish(&gauge.sums, paint);
    const AsTotals totals = as_sim_totals(sim);
    const Job all = {totals.transfer_efficiency, totals.transfer_efficiency_error, NAN};
    *stats = (FilmStats){all, NULL, {NAN, NAN}, {NAN, NAN}, NAN, none, NO_SPRAY_PATTERN,
                         NAN, NAN,  NAN,        NAN,        NAN, NAN};
    if (scene->def.model != AS_MODEL_SPRAY) {
        return true;
    }
    stats->used_g = paint_used_g(&totals);
    stats->solvent_g = totals.solvent_g;
    stats->wasted_g = add_up_job(scene, sim, &stats->job);
    const AsInfo info = as_sim_info(sim);
    FilmScan patches = film_gauge_scan(&scene->film, &info);
    if (!info.has_paper || patches.area.width == 0) {
        return true;
    }
    note_place(stats, patches.area, &info);
    const double area_m2 = stats->size[0] * stats->size[1];
    gauge.patch_mm2 = 1e6 * area_m2 / patches.columns / patches.rows;
    patches.visit = take_readings;
    patches.context = &gauge;
    if (!scan_paper(sim, patches, &stats->pattern, error) ||
        !wet_stats_of_paper(sim, &patches, &gauge.sums.wet, error)) {
        return false;
    }
    stats->gauge_mm = sqrt(gauge.patch_mm2);
    paint.noise_share = as_sim_noise_share(sim, false, stats->gauge_mm / 1000);
    stats->readings = readings_finish(&gauge.sums, paint);
    withhold_what_texels_blur(scene, info.texel_size, stats);
    stats->used_g_m2 = stats->used_g / area_m2;
    const double outside_mm3 = on_paper_mm3 - 1e3 * stats->readings.mean_um * area_m2;
    stats->outside_g =
        outside_mm3 > 1e-9 * on_paper_mm3
            ? (stats->used_g - stats->wasted_g) * outside_mm3 / totals.solids_landed_mm3
            : 0;
    return true;
}
