#include "app/stats_writer.h"

#include "app/interrupt.h"
#include "app/results/figures_json.h"
#include "app/results/html.h"
#include "app/results/paint_balance.h"
#include "app/settings.h"
#include "sim/error.h"

#include <inttypes.h>
#include <math.h>

#define STATS_FORMAT 1
#define INDENT "            "
#define LEAST_SHARE_SHOWN 0.02 // of the paint, for a size class in the summary

static json_t *ledger_json(AsLedger ledger) {
    return json_pack("{sI sI sI sI sI sI sI sI}",             //
                     "emitted", (json_int_t)ledger.emitted,   //
                     "refused", (json_int_t)ledger.refused,   //
                     "airborne", (json_int_t)ledger.airborne, //
                     "on_paper", (json_int_t)ledger.on_paper, //
                     "on_parts", (json_int_t)ledger.on_parts, //
                     "masked", (json_int_t)ledger.masked,     //
                     "missed", (json_int_t)ledger.missed,     //
                     "expired", (json_int_t)ledger.expired);
}

// These return NULL when out of memory, which makes the json_pack that takes them fail in turn.
static json_t *cans_json(const Run *run) {
    json_t *cans = json_object();
    for (int i = 0; i < run->scene->def.can_count; i++) {
        const AsTotals totals = as_sim_can_totals(run->sim, i);
        json_t *can = json_pack("{so so so sf sb so}",                                           //
                                "particles", ledger_json(totals.particles),                      //
                                "transfer_efficiency", real_or_null(totals.transfer_efficiency), //
                                "transfer_efficiency_error",
                                real_or_null(totals.transfer_efficiency_error), //
                                "used_g", paint_used_g(&totals),                //
                                "calibrated", run->scene->calibrated[i],        //
                                "sizes", sizes_json(run, i));
        if (json_object_set_new(cans, run->scene->can_names[i], can) != 0) {
            json_decref(cans);
            return NULL;
        }
    }
    return cans;
}

static json_t *warnings_json(const Warnings *warnings) {
    json_t *list = json_array();
    for (int i = 0; i < warnings->count; i++) {
        if (json_array_append_new(list, json_string(warnings->messages[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *film_json(AsFilmStats film) {
    return json_pack("{so so so}", "mean_um", real_or_null(film.mean_um), "max_um",
                     real_or_null(film.max_um), "solids_mm3", real_or_null(film.solids_mm3));
}

static json_t *timing_json(const FrameTimes *times, uint64_t sub_steps) {
    return json_pack("{so so sf sI}",                                                      //
                     "frame_ms_median", real_or_null(frame_times_quantile_ms(times, 0.5)), //
                     "frame_ms_p99", real_or_null(frame_times_quantile_ms(times, 0.99)),   //
                     "total_s", times->total_s,                                            //
                     "sub_steps", (json_int_t)sub_steps);
}

static json_t *stats_json(const Run *run, uint64_t hash) {
    const AsInfo info = as_sim_info(run->sim);
    const AsTotals totals = as_sim_totals(run->sim);
    const bool on_gpu = info.backend == AS_BACKEND_CUDA;
    char hash_text[17];
    (void)snprintf(hash_text, sizeof hash_text, "%016" PRIx64, hash);
    return json_pack(
        "{si sI sf sI ss ss ss ss ss? so so so so sb so so so so so so so ss so sb sb ss? so}", //
        "format", STATS_FORMAT,                                                                 //
        "frames", (json_int_t)run->frames,                                                      //
        "time_s", (double)run->frames / AS_FRAMES_PER_SECOND,                                   //
        "seed", (json_int_t)run->scene->def.seed,                                               //
        "model", model_names[info.model],                                                       //
        "backend", backend_names[info.backend],                                                 //
        "device", info.device,                                                                  //
        "memory", on_gpu ? memory_names[info.memory] : "host",                                  //
        "simd", on_gpu ? NULL : simd_names[info.simd],                                          //
        "threads", on_gpu ? json_null() : json_integer(info.threads),                           //
        "particles", ledger_json(totals.particles),                                             //
        "transfer_efficiency", real_or_null(totals.transfer_efficiency),                        //
        "transfer_efficiency_error", real_or_null(totals.transfer_efficiency_error),            //
        "illustrative", !scene_is_calibrated(run->scene),                                       //
        "film", film_json(run->texels),                                                         //
        "gauge", gauge_json(run),                                                               //
        "pattern", pattern_json(run),                                                           //
        "paint", paint_json(run),                                                               //
        "sizes", sizes_json(run, AS_ALL_CANS),                                                  //
        "parts", parts_json(run),                                                               //
        "cans", cans_json(run),                                                                 //
        "hash", hash_text,                                                                      //
        "timing", timing_json(&run->frame_times, info.sub_steps),                               //
        "interrupted", interrupt_signal() != 0,                                                 //
        "complete", !run_why_incomplete(run),                                                   //
        "incomplete_because", run_why_incomplete(run),                                          //
        "warnings", warnings_json(&run->warnings));
}

bool write_stats_json(Run *run, FILE *stream, AsError *error) {
    uint64_t hash = 0;
    if (!as_sim_hash(run->sim, &hash, error)) {
        return false;
    }
    json_t *stats = stats_json(run, hash);
    bool ok = stats && json_dumpf(stats, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0;
    json_decref(stats);
    (void)fputc('\n', stream);
    return ok || ferror(stream) || as_fail(error, AS_FAILED, "cannot encode the statistics");
}

static const char *surfaces_of(const AsSimDef *def) {
    if (def->part_count == 0) {
        return "paper";
    }
    return def->paper.enabled ? "parts and the paper" : "parts";
}

static void write_particle_summary(const Run *run, FILE *stream) {
    const AsTotals totals = as_sim_totals(run->sim);
    const AsLedger ledger = totals.particles;
    (void)fprintf(stream,
                  "Particles   %" PRIu64 " emitted: %" PRIu64 " on paper, %" PRIu64
                  " on the wall, %" PRIu64 " in the air, %" PRIu64 " expired",
                  ledger.emitted, ledger.on_paper, ledger.missed, ledger.airborne, ledger.expired);
    if (run->scene->def.part_count > 0) {
        (void)fprintf(stream, ", %" PRIu64 " on parts", ledger.on_parts);
    }
    if (ledger.masked > 0) {
        (void)fprintf(stream, ", %" PRIu64 " on the stencil", ledger.masked);
    }
    (void)fputc('\n', stream);
    if (isnan(totals.transfer_efficiency)) {
        return;
    }
    (void)fprintf(stream, "Efficiency  %.1f %% of the paint is on the %s, ± %s from sampling\n",
                  100 * totals.transfer_efficiency, surfaces_of(&run->scene->def),
                  figure(100 * totals.transfer_efficiency_error, 1).text);
    const int can_count = run->scene->def.can_count;
    for (int i = 0; can_count > 1 && i < can_count; i++) {
        const double efficiency = as_sim_can_totals(run->sim, i).transfer_efficiency;
        if (!isnan(efficiency)) {
            (void)fprintf(stream, INDENT "%.1f %% from %s\n", 100 * efficiency,
                          run->scene->can_names[i]);
        }
    }
}

static void write_size_summary(const Run *run, FILE *stream) {
    const AsSizes sizes = as_sim_sizes(run->sim, AS_ALL_CANS);
    SizeClass classes[AS_SIZE_BINS];
    const int count = size_classes(&sizes, AS_SIZE_BINS_PER_OCTAVE, classes);
    const char *joint = "By size     landing: ";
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
    (void)fprintf(stream, "%10s  %s µm mean, %s spread, %s to %s; %s g/m² dry\n", side,
                  figure(readings->mean_um, 3).text, figure(readings->std_um, 3).text,
                  figure(readings->min_um, 3).text, figure(readings->max_um, 3).text,
                  figure(readings->dry_g_m2, 3).text);
    if (spec->target_um > 0) {
        (void)fprintf(stream,
                      INDENT "%s %% of the area is within %g µm ± %g %%, %s %% under, %s %% over\n",
                      percent(readings->within).text, spec->target_um, spec->tolerance_percent,
                      percent(readings->under).text, percent(readings->over).text);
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

static void write_paper_summary(const Run *run, FILE *stream) {
    const FilmStats *film = &run->film;
    (void)fprintf(
        stream,
        "Dry film    %.4g µm mean, %.4g µm at most, %.4g mm³ in all, over the paper's texels\n",
        run->texels.mean_um, run->texels.max_um, run->texels.solids_mm3);
    (void)fprintf(stream, "Gauge       readings of %s mm over %.4g × %.4g cm\n",
                  figure(film->gauge_mm, 2).text, 100 * film->size[0], 100 * film->size[1]);
    write_readings("", &run->scene->film, &film->readings, stream);
    write_pattern("Pattern", film->pattern.width, film->pattern.length, film->overlap, stream);
}

static void write_part_summary(const Run *run, int index, FILE *stream) {
    const PartStats *part = &run->parts[index];
    (void)fprintf(stream, "Part        %s: %s %% of the paint on %s m², in readings of %s mm\n",
                  run->scene->part_names[index], percent(part->transfer_efficiency).text,
                  figure(part->info.area_m2, 3).text, figure(part->gauge_mm, 2).text);
    if (!part_region_is_all(&run->scene->parts[index].region)) {
        (void)fprintf(stream, INDENT "measured on %s m² of it\n",
                      figure(part->measured_m2, 3).text);
    }
    if (part->has_sides) {
        write_readings("front", &run->scene->film, &part->front, stream);
        write_readings("back", &run->scene->film, &part->back, stream);
    } else {
        write_readings("", &run->scene->film, &part->readings, stream);
    }
    write_pattern("", part->pattern.width, part->pattern.length, part->pattern.overlap, stream);
}

static void write_spray_summary(const Run *run, FILE *stream) {
    const FilmStats *film = &run->film;
    if (film->used_g > 0) {
        write_size_summary(run, stream);
        (void)fprintf(stream, "Paint       %s g used", figure(film->used_g, 3).text);
        if (!isnan(film->used_g_m2)) {
            (void)fprintf(stream, " (%s g/m²)", figure(film->used_g_m2, 3).text);
        }
        (void)fprintf(stream, ", %s g of solvent released\n", figure(film->solvent_g, 3).text);
        (void)fprintf(stream, "Waste       %s g did not land", figure(film->wasted_g, 3).text);
        if (film->outside_g > 0) {
            (void)fprintf(stream, ", and %s g more landed outside the [film] rectangle",
                          figure(film->outside_g, 3).text);
        }
        (void)fputc('\n', stream);
    }
    if (run->scene->def.paper.enabled) {
        write_paper_summary(run, stream);
    }
    for (int i = 0; i < run->scene->def.part_count; i++) {
        write_part_summary(run, i, stream);
    }
    if (!scene_is_calibrated(run->scene)) {
        (void)fputs("These results are illustrative, because not every can is calibrated.\n",
                    stream);
    }
}

void write_summary(const Run *run, FILE *stream) {
    const AsInfo info = as_sim_info(run->sim);
    (void)fprintf(stream, "Simulated   %.2f s in %" PRIu64 " frames on %s\n",
                  (double)run->frames / AS_FRAMES_PER_SECOND, run->frames, info.device);
    if (run_why_incomplete(run)) {
        (void)fprintf(stream, "Incomplete  %s; the figures are those so far\n",
                      run_why_incomplete(run));
    }
    if (run->frames > 0) {
        (void)fprintf(stream, "Frame time  %.2f ms median, %.2f ms at the 99th percentile\n",
                      frame_times_quantile_ms(&run->frame_times, 0.5),
                      frame_times_quantile_ms(&run->frame_times, 0.99));
    }
    write_particle_summary(run, stream);
    if (info.model == AS_MODEL_SPRAY) {
        write_spray_summary(run, stream);
    }
}
