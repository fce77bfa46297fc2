#include "sim/export/stats_writer.h"

#include "app/cli/interrupt.h"
#include "sim/base/error.h"
#include "sim/measure/figure_tree.h"
#include "sim/scene/settings.h"

#include <inttypes.h>

#define STATS_FORMAT 1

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
        json_t *can =
            json_pack("{so so so sf sb so so}",                                        //
                      "particles", ledger_json(totals.particles),                      //
                      "transfer_efficiency", real_or_null(totals.transfer_efficiency), //
                      "transfer_efficiency_error",
                      real_or_null(totals.transfer_efficiency_error),                     //
                      "used_g", paint_used_g(&totals),                                    //
                      "calibrated", run->scene->calibrated[i],                            //
                      "max_age_s", real_or_null(as_sim_can_state(run->sim, i).max_age_s), //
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
    return json_pack("{si sI sf sI ss ss ss ss ss? so so so so sb so so so so so so so so ss so sb "
                     "sb ss? ss? so}",                                                            //
                     "format", STATS_FORMAT,                                                      //
                     "frames", (json_int_t)run->frames,                                           //
                     "time_s", (double)run->frames / AS_FRAMES_PER_SECOND,                        //
                     "seed", (json_int_t)run->scene->def.seed,                                    //
                     "model", model_names[info.model],                                            //
                     "backend", backend_names[info.backend],                                      //
                     "device", info.device,                                                       //
                     "memory", on_gpu ? memory_names[info.memory] : "host",                       //
                     "simd", on_gpu ? NULL : simd_names[info.simd],                               //
                     "threads", on_gpu ? json_null() : json_integer(info.threads),                //
                     "particles", ledger_json(totals.particles),                                  //
                     "transfer_efficiency", real_or_null(totals.transfer_efficiency),             //
                     "transfer_efficiency_error", real_or_null(totals.transfer_efficiency_error), //
                     "illustrative", !scene_is_calibrated(run->scene),                            //
                     "job", job_json(run),                                                        //
                     "film", film_json(run->texels),                                              //
                     "gauge", gauge_json(run),                                                    //
                     "pattern", pattern_json(run),                                                //
                     "paint", paint_json(run),                                                    //
                     "sizes", sizes_json(run, AS_ALL_CANS),                                       //
                     "parts", parts_json(run),                                                    //
                     "cans", cans_json(run),                                                      //
                     "hash", hash_text,                                                           //
                     "timing", timing_json(&run->frame_times, info.sub_steps),                    //
                     "interrupted", interrupt_signal() != 0,                                      //
                     "complete", !run_why_incomplete(run),                                        //
                     "incomplete_because", run_why_incomplete(run),                               //
                     "withheld_because", run->film.withheld,                                      //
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
