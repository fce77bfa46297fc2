#include "sim/measure/figure_tree.h"

#include "sim/base/error.h"
#include "sim/io/text.h"
#include "sim/measure/paint_balance.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define STATS_FORMAT 1
#define BINS_PER_CLASS 3

typedef struct Field {
    const char *name;
    double value;
} Field;

// Out of memory, these return NULL, which makes whatever takes them fail in turn.
static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

// Takes both, and returns the object.
static json_t *with(json_t *object, const char *name, json_t *value) {
    if (json_object_set_new(object, name, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *with_fields(json_t *object, const Field *fields) {
    for (; fields->name; fields++) {
        object = with(object, fields->name, real_or_null(fields->value));
    }
    return object;
}

#define WITH_FIELDS(object, ...) with_fields(object, (const Field[]){__VA_ARGS__, {NULL, 0}})

static json_t *pair_json(const double pair[2]) {
    return json_pack("[oo]", real_or_null(pair[0]), real_or_null(pair[1]));
}

static bool is_classic(const Result *result) {
    return result->scene->def.model == AS_MODEL_CLASSIC;
}

static json_t *spec_json(const FilmSpec *spec, const FilmRange *range) {
    if (spec->target_um == 0) {
        return json_null();
    }
    return WITH_FIELDS(json_object(), {"target_um", spec->target_um},
                       {"tolerance_percent", spec->tolerance_percent}, {"under", range->under},
                       {"within", range->within}, {"over", range->over});
}

static json_t *with_range(json_t *object, const FilmSpec *spec, const FilmRange *range) {
    object = WITH_FIELDS(object, {"std_um", range->std_um}, {"min_um", range->min_um},
                         {"max_um", range->max_um});
    return with(object, "spec", spec_json(spec, range));
}

static json_t *with_readings(json_t *object, const FilmSpec *spec, const Readings *readings) {
    object = with(object, "readings", json_integer((json_int_t)readings->count));
    object = WITH_FIELDS(
        object, {"mean_um", readings->mean_um}, {"typical_um", readings->typical_um},
        {"noise_um", readings->noise_um}, {"wet_max_um", readings->wet_max_um},
        {"dry_g_m2", readings->dry_g_m2}, {"run_mm", readings->wet.most.run_mm},
        {"run_m2", 1e-6 * readings->wet.run_mm2}, {"drying_s", readings->wet.most.drying_s});
    return with(with_range(object, spec, &readings->film), "sampled",
                with_range(json_object(), spec, &readings->sampled));
}

static json_t *job_json(const Result *result) {
    const Job *job = &result->film.job;
    const JobStats *whole = &result->job;
    const FilmRange shares = {.under = whole->under, .within = whole->within, .over = whole->over};
    json_t *object = WITH_FIELDS(json_object(), {"transfer_efficiency", job->efficiency},
                                 {"transfer_efficiency_error", job->efficiency_error},
                                 {"wasted_g", job->wasted_g}, {"cycle_s", whole->cycle_s},
                                 {"area_m2", whole->area_m2});
    return with(object, "spec", spec_json(&result->scene->film, &shares));
}

static json_t *gauge_json(const Result *result) {
    if (is_classic(result) || !result->scene->def.paper.enabled) {
        return json_null();
    }
    const FilmStats *film = &result->film;
    json_t *place = json_pack("{so so so}", "center", pair_json(film->center), "size",
                              pair_json(film->size), "gauge_mm", real_or_null(film->gauge_mm));
    return with_readings(place, &result->scene->film, &film->readings);
}

static json_t *point_json(AsVector point) {
    return json_pack("[ooo]", real_or_null(point.x), real_or_null(point.y), real_or_null(point.z));
}

static json_t *part_pattern_json(const PartPattern *pattern) {
    return WITH_FIELDS(json_pack("{so}", "center", point_json(pattern->center)),
                       {"width_cm", 100 * pattern->width}, {"length_cm", 100 * pattern->length},
                       {"width_x_cm", 100 * pattern->widths.x},
                       {"width_y_cm", 100 * pattern->widths.y},
                       {"width_z_cm", 100 * pattern->widths.z}, {"overlap", pattern->overlap});
}

static json_t *part_json(const FilmSpec *spec, const PartStats *part) {
    const bool closed = part->info.closed;
    json_t *object = WITH_FIELDS(
        json_pack("{sb sI}", "closed", closed, "triangles", (json_int_t)part->info.triangles),
        {"area_m2", part->info.area_m2}, {"cell_mm", 1000 * part->info.cell_size},
        {"solids_mm3", part->solids_mm3}, {"transfer_efficiency", part->transfer_efficiency});
    json_t *gauge = WITH_FIELDS(json_object(), {"gauge_mm", part->gauge_mm},
                                {"area_m2", part->readings.area_m2});
    object = with(object, "gauge", with_readings(gauge, spec, &part->readings));
    const WetStats *wet = &part->readings.wet;
    object = with(object, "sags_at", wet->run_mm2 > 0 ? point_json(wet->run_at) : json_null());
    object = with(object, "pattern", part_pattern_json(&part->pattern));
    object = with(object, "front",
                  closed ? json_null() : with_readings(json_object(), spec, &part->front));
    return with(object, "back",
                closed ? json_null() : with_readings(json_object(), spec, &part->back));
}

static json_t *parts_json(const Result *result) {
    json_t *parts = json_object();
    for (int i = 0; i < result->scene->def.part_count; i++) {
        if (!scene_is_mask(result->scene, i)) {
            parts = with(parts, result->scene->parts[i].name,
                         part_json(&result->scene->film, &result->parts[i]));
        }
    }
    return parts;
}

static json_t *pattern_json(const Result *result) {
    if (is_classic(result) || !result->scene->def.paper.enabled) {
        return json_null();
    }
    const SprayPattern *pattern = &result->film.pattern;
    return WITH_FIELDS(json_pack("{so}", "center", pair_json(pattern->center)),
                       {"width_cm", 100 * pattern->width}, {"length_cm", 100 * pattern->length},
                       {"angle_deg", pattern->angle_deg}, {"width_x_cm", 100 * pattern->width_x},
                       {"width_y_cm", 100 * pattern->width_y}, {"overlap", result->film.overlap});
}

static json_t *paint_json(const Result *result) {
    if (is_classic(result)) {
        return json_null();
    }
    const PaintBalance balance = paint_balance(result->scene, result->sim);
    const AsTotals totals = as_sim_totals(result->sim);
    return WITH_FIELDS(json_object(), {"used_g", result->film.used_g},
                       {"used_ml", paint_used_ml(&totals)}, {"used_g_m2", result->film.used_g_m2},
                       {"wasted_g", result->film.wasted_g}, {"outside_g", result->film.outside_g},
                       {"landed_g", balance.landed}, {"masked_g", balance.masked},
                       {"missed_g", balance.missed}, {"expired_g", balance.expired},
                       {"airborne_g", balance.airborne}, {"solvent_g", balance.solvent},
                       {"propellant_g", balance.propellant});
}

static json_t *percentiles_json(const AsSizes *sizes, bool landed) {
    const Percentiles found = size_percentiles(sizes, landed);
    return WITH_FIELDS(json_object(), {"dv10_um", found.dv10_um}, {"dv50_um", found.dv50_um},
                       {"dv90_um", found.dv90_um});
}

static json_t *classes_json(const AsSizes *sizes) {
    SizeClass classes[AS_SIZE_BINS];
    const int count = size_classes(sizes, BINS_PER_CLASS, classes);
    json_t *list = json_array();
    for (const SizeClass *at = classes; at < classes + count; at++) {
        json_t *item =
            WITH_FIELDS(json_object(), {"from_um", at->from_um}, {"to_um", at->to_um},
                        {"share", at->emitted_share}, {"transfer_efficiency", at->efficiency},
                        {"transfer_efficiency_error", at->efficiency_error});
        if (json_array_append_new(list, item) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *sizes_json(const Result *result, int can) {
    if (is_classic(result)) {
        return json_null();
    }
    const AsSizes sizes = as_sim_sizes(result->sim, can);
    json_t *object = json_pack("{so so}", "emitted", percentiles_json(&sizes, false), "landed",
                               percentiles_json(&sizes, true));
    return can == AS_ALL_CANS ? with(object, "classes", classes_json(&sizes)) : object;
}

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

static json_t *with_totals(json_t *object, const AsTotals *totals) {
    return WITH_FIELDS(with(object, "particles", ledger_json(totals->particles)),
                       {"transfer_efficiency", totals->transfer_efficiency},
                       {"transfer_efficiency_error", totals->transfer_efficiency_error});
}

static json_t *cans_json(const Result *result) {
    json_t *cans = json_object();
    for (int i = 0; i < result->scene->def.can_count; i++) {
        const AsTotals totals = as_sim_can_totals(result->sim, i);
        json_t *can =
            WITH_FIELDS(with_totals(json_object(), &totals), {"used_g", paint_used_g(&totals)},
                        {"used_ml", paint_used_ml(&totals)});
        can = with(can, "calibrated", json_boolean(result->scene->cans[i].calibrated));
        can = WITH_FIELDS(can, {"rate", as_sim_can_state(result->sim, i).rate},
                          {"max_age_s", as_sim_can_state(result->sim, i).max_age_s});
        cans = with(cans, result->scene->cans[i].name, with(can, "sizes", sizes_json(result, i)));
    }
    return cans;
}

static json_t *plan_json(const Result *result) {
    const PlanNotes *plan = result->plan;
    const PlanCheck *check = &result->plan_check;
    if (!plan) {
        return json_null();
    }
    const FilmRange *film = &check->readings.film;
    return WITH_FIELDS(
        json_pack("{sb si}", "good", check->is_good, "passes", plan->passes),
        {"within", film->within}, {"under", film->under}, {"over", film->over},
        {"expected", plan->expected}, {"reachable", plan_check_share(check, REACHED)},
        {"glanced", plan_check_share(check, GLANCED)},
        {"cramped", plan_check_share(check, CRAMPED)}, {"hidden", plan_check_share(check, HIDDEN)},
        {"spacing", plan->spacing}, {"slowest", plan->slowest}, {"fastest", plan->fastest});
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

static json_t *timing_json(const FrameTimes *times, const AsInfo *info) {
    json_t *stages = json_object();
    for (AsStage stage = 0; stage < AS_STAGES; stage++) {
        char name[32] = "";
        text_append(name, sizeof name, "%s_s", as_stage_name(stage));
        stages = with(stages, name, json_real(info->stage_s[stage]));
    }
    return json_pack("{so so sf sI so}",                                                   //
                     "frame_ms_median", real_or_null(frame_times_quantile_ms(times, 0.5)), //
                     "frame_ms_p99", real_or_null(frame_times_quantile_ms(times, 0.99)),   //
                     "total_s", times->total_s,                                            //
                     "sub_steps", (json_int_t)info->sub_steps,                             //
                     "stages", stages);
}

static json_t *run_json(const Result *result, const AsInfo *info) {
    const bool on_gpu = info->backend == AS_BACKEND_CUDA;
    return json_pack("{si sI sf sI ss ss? ss ss ss ss? so}",                  //
                     "format", STATS_FORMAT,                                  //
                     "frames", (json_int_t)result->frames,                    //
                     "time_s", (double)result->frames / AS_FRAMES_PER_SECOND, //
                     "seed", (json_int_t)result->scene->def.seed,             //
                     "model", model_names[info->model],                       //
                     "air_model",
                     info->model == AS_MODEL_SPRAY ? air_model_names[info->air_model] : NULL, //
                     "backend", backend_names[info->backend],                                 //
                     "device", info->device,                                                  //
                     "memory", on_gpu ? memory_names[info->memory] : "host",                  //
                     "simd", on_gpu ? NULL : simd_names[info->simd],                          //
                     "threads", on_gpu ? json_null() : json_integer(info->threads));
}

static json_t *text_or_null(const char *text) {
    return text ? json_string(text) : json_null();
}

json_t *figure_tree(const Result *result, AsError *error) {
    uint64_t hash = 0;
    if (!as_sim_hash(result->sim, &hash, error)) {
        return NULL;
    }
    const AsInfo info = as_sim_info(result->sim);
    const AsTotals totals = as_sim_totals(result->sim);
    const AsFilmStats *texels = &result->texels;
    json_t *tree = with_totals(run_json(result, &info), &totals);
    tree = with(tree, "illustrative", json_boolean(!scene_is_calibrated(result->scene)));
    tree = with(tree, "job", job_json(result));
    tree =
        with(tree, "film",
             WITH_FIELDS(json_object(), {"mean_um", texels->mean_um}, {"max_um", texels->max_um},
                         {"solids_mm3", texels->solids_mm3}, {"ran_off_mm3", texels->ran_off_mm3}));
    tree = with(tree, "gauge", gauge_json(result));
    tree = with(tree, "pattern", pattern_json(result));
    tree = with(tree, "paint", paint_json(result));
    tree = with(tree, "sizes", sizes_json(result, AS_ALL_CANS));
    tree = with(tree, "parts", parts_json(result));
    tree = with(tree, "cans", cans_json(result));
    tree = with(tree, "plan", plan_json(result));
    tree = with(tree, "hash", json_sprintf("%016" PRIx64, hash));
    tree = with(tree, "timing", timing_json(&result->frame_times, &info));
    tree = with(tree, "interrupted", json_boolean(result->was_interrupted));
    tree = with(tree, "complete", json_boolean(!result->why_incomplete));
    tree = with(tree, "incomplete_because", text_or_null(result->why_incomplete));
    tree = with(tree, "withheld_because", text_or_null(result->film.withheld));
    tree = with(tree, "warnings", warnings_json(&result->warnings));
    if (!tree) {
        as_fail(error, AS_FAILED, "out of memory for the statistics");
    }
    return tree;
}

// A can's or a part's name may hold dots itself, so every dot is tried as the end of a name.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
const json_t *figure_find(const json_t *tree, const char *key) {
    if (json_is_null(tree)) {
        return tree;
    }
    for (const char *end = key;; end++) {
        end += strcspn(end, ".");
        char name[MAX_NAME_BYTES + 2] = "";
        text_append(name, sizeof name, "%.*s", (int)(end - key), key);
        uint64_t index = 0;
        const json_t *node = json_is_array(tree) && text_to_count(name, &index)
                                 ? json_array_get(tree, index)
                                 : json_object_get(tree, name);
        node = node && *end ? figure_find(node, end + 1) : node;
        if (node || !*end) {
            return node;
        }
    }
}

double figure_number(const json_t *figure) {
    if (json_is_boolean(figure)) {
        return json_is_true(figure);
    }
    return json_is_number(figure) ? json_number_value(figure) : NAN;
}
