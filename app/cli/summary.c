#include "app/cli/summary.h"

#include "app/report/html.h"
#include "sim/measure/paint_balance.h"

#include <inttypes.h>
#include <math.h>

#define INDENT "            "
#define LEAST_SHARE_SHOWN 0.02 // of the paint, for a size class

static const char *surfaces_of(const AsScene *scene) {
    if (!scene_coats_parts(scene)) {
        return "paper";
    }
    return paper_is_backdrop(scene) ? "parts" : "parts and the paper";
}

static void write_particle_summary(const Result *result, FILE *stream) {
    const AsTotals totals = as_sim_totals(result->sim);
    const AsLedger ledger = totals.particles;
    (void)fprintf(stream,
                  "Particles   %" PRIu64 " emitted: %" PRIu64 " on paper, %" PRIu64
                  " on the wall, %" PRIu64 " in the air, %" PRIu64 " expired",
                  ledger.emitted, ledger.on_paper, ledger.missed, ledger.airborne, ledger.expired);
    if (scene_coats_parts(result->scene)) {
        (void)fprintf(stream, ", %" PRIu64 " on parts", ledger.on_parts);
    }
    if (ledger.masked > 0) {
        (void)fprintf(stream, ", %" PRIu64 " on %s", ledger.masked, maskers_of(result->scene));
    }
    (void)fputc('\n', stream);
    if (isnan(totals.transfer_efficiency)) {
        return;
    }
    (void)fprintf(stream, "Efficiency  %.1f %% of the paint is on the %s, ± %s from sampling\n",
                  100 * result->film.job.efficiency, surfaces_of(result->scene),
                  figure(100 * result->film.job.efficiency_error, 1).text);
    const int can_count = result->scene->def.can_count;
    for (int i = 0; can_count > 1 && i < can_count; i++) {
        const AsTotals can = as_sim_can_totals(result->sim, i);
        const double efficiency = job_share(result->scene, &can);
        if (!isnan(efficiency)) {
            (void)fprintf(stream, INDENT "%.1f %% from %s\n", 100 * efficiency,
                          result->scene->cans[i].name);
        }
    }
}

static void write_size_summary(const Result *result, FILE *stream) {
    const AsSizes sizes = as_sim_sizes(result->sim, AS_ALL_CANS);
    SizeClass classes[AS_SIZE_BINS];
    const int count = size_classes(&sizes, AS_SIZE_BINS_PER_OCTAVE, classes);
    const char *joint = has_backdrop(result->scene) ? "By size     landing, on the backdrop too: "
                                                    : "By size     landing: ";
    for (const SizeClass *at = classes; at < classes + count; at++) {
        if (at->emitted_share >= LEAST_SHARE_SHOWN) {
            (void)fprintf(stream, "%s%.0f %% of %.4g-%.4g µm", joint, 100 * at->efficiency,
                          at->from_um, at->to_um);
            joint = ", ";
        }
    }
    const Percentiles emitted = size_percentiles(&sizes, false);
    const Percentiles landed = size_percentiles(&sizes, true);
    (void)fprintf(stream, "\nDv10/50/90  %s/%s/%s µm emitted, %s/%s/%s µm landed\n",
                  figure(emitted.dv10_um, 3).text, figure(emitted.dv50_um, 3).text,
                  figure(emitted.dv90_um, 3).text, figure(landed.dv10_um, 3).text,
                  figure(landed.dv50_um, 3).text, figure(landed.dv90_um, 3).text);
}

static void write_readings(const char *side, const FilmSpec *spec, const Readings *readings,
                           FILE *stream) {
    if (isnan(readings->film.max_um)) {
        (void)fprintf(stream, "%10s  %s µm mean; %s g/m² dry\n", side,
                      figure(readings->mean_um, 3).text, figure(readings->dry_g_m2, 3).text);
        return;
    }
    (void)fprintf(stream, "%10s  %s µm mean, %s spread, %s to %s; %s g/m² dry\n", side,
                  figure(readings->mean_um, 3).text, figure(readings->film.std_um, 3).text,
                  figure(readings->film.min_um, 3).text, figure(readings->film.max_um, 3).text,
                  figure(readings->dry_g_m2, 3).text);
    if (spec->target_um > 0) {
        (void)fprintf(stream,
                      INDENT "%s %% of the area is within %g µm ± %g %%, %s %% under, %s %% over\n",
                      percent(readings->film.within).text, spec->target_um, spec->tolerance_percent,
                      percent(readings->film.under).text, percent(readings->film.over).text);
    }
}

static void write_wetness(const Readings *readings, const char *runs, FILE *stream) {
    const WetStats *wet = &readings->wet;
    if (!(readings->wet_max_um > 0)) {
        return;
    }
    (void)fprintf(stream, INDENT "%s µm wet at most; ", figure(readings->wet_max_um, 3).text);
    if (wet->run_mm2 > 0) {
        (void)fprintf(stream, "it %s by up to %s mm; ", runs, figure(wet->most.run_mm, 2).text);
    }
    if (wet->most.drying_s > 0) {
        (void)fprintf(stream, "dry in %s s more\n", figure(wet->most.drying_s, 3).text);
    } else {
        (void)fputs("dry by now\n", stream);
    }
}

static void write_pattern(const char *heading, double width, double length, double overlap,
                          FILE *stream) {
    if (!isnan(overlap)) {
        (void)fprintf(stream,
                      "%-12sone pass is %s cm wide (the middle 90 %% of its paint), so the "
                      "overlap is %.0f %%\n",
                      heading, figure(100 * width, 3).text, 100 * overlap);
    } else if (!isnan(width)) {
        (void)fprintf(stream, "%-12s%s cm wide and %s cm long (the middle 90 %% of the paint)\n",
                      heading, figure(100 * width, 3).text, figure(100 * length, 3).text);
    }
}

static void write_paper_summary(const Result *result, FILE *stream) {
    const FilmStats *film = &result->film;
    if (has_backdrop(result->scene)) {
        (void)fprintf(
            stream, "Backdrop    the paper caught %s %% of the paint\n",
            percent(result->texels.solids_mm3 / as_sim_totals(result->sim).solids_emitted_mm3)
                .text);
        return;
    }
    (void)fprintf(stream, "Dry film    %.4g µm mean and %.4g mm³ in all, over the whole paper\n",
                  result->texels.mean_um, result->texels.solids_mm3);
    (void)fprintf(stream, "Gauge       readings of %s mm over %.4g × %.4g cm\n",
                  figure(film->gauge_mm, 2).text, 100 * film->size[0], 100 * film->size[1]);
    write_readings("", &result->scene->film, &film->readings, stream);
    write_wetness(&film->readings, "has run", stream);
    if (result->texels.ran_off_mm3 > 0) {
        (void)fprintf(stream, INDENT "%s mm³ of solids have run off\n",
                      figure(result->texels.ran_off_mm3, 3).text);
    }
    if (film->withheld) {
        (void)fprintf(stream, "Withheld    the figures that would be blurred: %s\n",
                      film->withheld);
    }
    write_pattern("Pattern", film->pattern.width, film->pattern.length, film->overlap, stream);
}

static void write_part_summary(const Result *result, int index, FILE *stream) {
    const PartStats *part = &result->parts[index];
    (void)fprintf(stream, "Part        %s: %s %% of the paint on %s m², in readings of %s mm\n",
                  result->scene->parts[index].name, percent(part->transfer_efficiency).text,
                  figure(part->info.area_m2, 3).text, figure(part->gauge_mm, 2).text);
    (void)fprintf(stream, INDENT "%" PRIu64 " triangles, %s\n", part->info.triangles,
                  part->info.closed ? "solid" : "open: not solid, so both sides take paint");
    if (part->readings.area_m2 < 0.999 * part->info.area_m2) {
        (void)fprintf(stream, INDENT "measured on %s m² of it\n",
                      figure(part->readings.area_m2, 3).text);
    }
    if (part->has_sides) {
        write_readings("front", &result->scene->film, &part->front, stream);
        write_readings("back", &result->scene->film, &part->back, stream);
    } else {
        write_readings("", &result->scene->film, &part->readings, stream);
    }
    write_wetness(&part->readings, "would sag", stream);
    write_pattern("", part->pattern.width, part->pattern.length, part->pattern.overlap, stream);
}

static void write_spray_summary(const Result *result, FILE *stream) {
    const FilmStats *film = &result->film;
    if (film->used_g > 0) {
        write_size_summary(result, stream);
        (void)fprintf(stream, "Paint       %s g used", figure(film->used_g, 3).text);
        if (!isnan(film->used_g_m2)) {
            (void)fprintf(stream, " (%s g/m²)", figure(film->used_g_m2, 3).text);
        }
        (void)fprintf(stream, ", %s g of solvent released\n", figure(film->solvent_g, 3).text);
        (void)fprintf(stream, "Waste       %s g %s%s", figure(film->job.wasted_g, 3).text,
                      as_sim_totals(result->sim).particles.airborne > 0 ? "has not landed so far"
                                                                        : "did not land",
                      has_backdrop(result->scene) ? " on the parts" : "");
        if (film->outside_g > 0) {
            (void)fprintf(stream, ", and %s g more landed outside the [film] rectangle",
                          figure(film->outside_g, 3).text);
        }
        (void)fputc('\n', stream);
    }
    for (int i = 0; i < result->scene->def.part_count; i++) {
        if (!scene_is_mask(result->scene, i)) {
            write_part_summary(result, i, stream);
        }
    }
    if (result->scene->def.paper.enabled) {
        write_paper_summary(result, stream);
    }
    if (!scene_is_calibrated(result->scene)) {
        (void)fputs("These results are illustrative, because not every can is calibrated.\n",
                    stream);
    }
}

static void write_plan_summary(const Result *result, FILE *stream) {
    const PlanNotes *plan = result->plan;
    const PlanCheck *check = &result->plan_check;
    const FilmSpec *spec = &result->scene->film;
    const FilmRange *film = &check->readings.film;
    (void)fprintf(stream, "Plan        %d pass%s, %s mm apart; the nozzle sprays at %s to %s m/s\n",
                  plan->passes, plan->passes == 1 ? "" : "es", figure(1000 * plan->spacing, 2).text,
                  figure(plan->slowest, 2).text, figure(plan->fastest, 2).text);
    (void)fprintf(stream, INDENT "%s %% of the measured surface can be reached\n",
                  percent(plan_check_share(check, REACHED)).text);
    (void)fprintf(stream, INDENT "%s %% of that is within %g µm ± %g %%, %s %% under, %s %% over\n",
                  percent(film->within).text, spec->target_um, spec->tolerance_percent,
                  percent(film->under).text, percent(film->over).text);
    if (check->why_no_verdict) {
        (void)fprintf(stream, "Verdict     none, as %s\n", check->why_no_verdict);
    } else {
        (void)fprintf(stream,
                      "Verdict     the plan %s: %g %% of the reachable surface must be within\n",
                      check->is_good ? "passes" : "FAILS", spec->within_percent);
    }
}

void write_summary(const Result *result, FILE *stream) {
    const AsInfo info = as_sim_info(result->sim);
    (void)fprintf(stream, "Simulated   %.2f s in %" PRIu64 " frames on %s\n",
                  (double)result->frames / AS_FRAMES_PER_SECOND, result->frames, info.device);
    if (result->why_incomplete) {
        (void)fprintf(stream, "Incomplete  %s; the figures are those so far\n",
                      result->why_incomplete);
    }
    if (result->frame_times.count > 0) {
        (void)fprintf(stream, "Frame time  %.2f ms median, %.2f ms at the 99th percentile\n",
                      frame_times_quantile_ms(&result->frame_times, 0.5),
                      frame_times_quantile_ms(&result->frame_times, 0.99));
    }
    if (info.model == AS_MODEL_SPRAY) {
        (void)fprintf(stream, "Air         %s\n",
                      air_in_words(&result->scene->def, info.air_model));
    }
    write_particle_summary(result, stream);
    if (info.model == AS_MODEL_SPRAY) {
        write_spray_summary(result, stream);
    }
    if (result->plan) {
        write_plan_summary(result, stream);
    }
}
