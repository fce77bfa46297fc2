#include "sim/measure/figure_tree.h"

#include "sim/io/text.h"
#include "sim/measure/paint_balance.h"

#include <math.h>

#define BINS_PER_CLASS 3

typedef struct Field {
    const char *name;
    double value;
} Field;

json_t *real_or_null(double value) {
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

static bool is_classic(const Run *run) {
    return run->scene->def.model == AS_MODEL_CLASSIC;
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
    object = WITH_FIELDS(object, {"mean_um", readings->mean_um},
                         {"typical_um", readings->typical_um}, {"noise_um", readings->noise_um},
                         {"wet_max_um", readings->wet_max_um}, {"dry_g_m2", readings->dry_g_m2});
    return with(with_range(object, spec, &readings->film), "sampled",
                with_range(json_object(), spec, &readings->sampled));
}

json_t *job_json(const Run *run) {
    const Job *job = &run->film.job;
    return WITH_FIELDS(json_object(), {"transfer_efficiency", job->efficiency},
                       {"transfer_efficiency_error", job->efficiency_error},
                       {"wasted_g", job->wasted_g});
}

json_t *gauge_json(const Run *run) {
    if (is_classic(run) || !run->scene->def.paper.enabled) {
        return json_null();
    }
    const FilmStats *film = &run->film;
    json_t *place = json_pack("{so so so}", "center", pair_json(film->center), "size",
                              pair_json(film->size), "gauge_mm", real_or_null(film->gauge_mm));
    return with_readings(place, &run->scene->film, &film->readings);
}

static json_t *part_pattern_json(const PartPattern *pattern) {
    const AsVector center = pattern->center;
    return WITH_FIELDS(json_pack("{s[ooo]}", "center", real_or_null(center.x),
                                 real_or_null(center.y), real_or_null(center.z)),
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
    json_t *gauge =
        WITH_FIELDS(json_object(), {"gauge_mm", part->gauge_mm}, {"area_m2", part->measured_m2});
    object = with(object, "gauge", with_readings(gauge, spec, &part->readings));
    object = with(object, "pattern", part_pattern_json(&part->pattern));
    object = with(object, "front",
                  closed ? json_null() : with_readings(json_object(), spec, &part->front));
    return with(object, "back",
                closed ? json_null() : with_readings(json_object(), spec, &part->back));
}

json_t *parts_json(const Run *run) {
    json_t *parts = json_object();
    for (int i = 0; i < run->scene->def.part_count; i++) {
        parts =
            with(parts, run->scene->part_names[i], part_json(&run->scene->film, &run->parts[i]));
    }
    return parts;
}

json_t *pattern_json(const Run *run) {
    if (is_classic(run) || !run->scene->def.paper.enabled) {
        return json_null();
    }
    const SprayPattern *pattern = &run->film.pattern;
    return WITH_FIELDS(json_pack("{so}", "center", pair_json(pattern->center)),
                       {"width_cm", 100 * pattern->width}, {"length_cm", 100 * pattern->length},
                       {"angle_deg", pattern->angle_deg}, {"width_x_cm", 100 * pattern->width_x},
                       {"width_y_cm", 100 * pattern->width_y}, {"overlap", run->film.overlap});
}

json_t *paint_json(const Run *run) {
    if (is_classic(run)) {
        return json_null();
    }
    const PaintBalance balance = paint_balance(run->scene, run->sim);
    return WITH_FIELDS(json_object(), {"used_g", run->film.used_g},
                       {"used_g_m2", run->film.used_g_m2}, {"wasted_g", run->film.wasted_g},
                       {"outside_g", run->film.outside_g}, {"landed_g", balance.landed},
                       {"masked_g", balance.masked}, {"missed_g", balance.missed},
                       {"expired_g", balance.expired}, {"airborne_g", balance.airborne},
                       {"solvent_g", balance.solvent}, {"propellant_g", balance.propellant});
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

json_t *sizes_json(const Run *run, int can) {
    if (is_classic(run)) {
        return json_null();
    }
    const AsSizes sizes = as_sim_sizes(run->sim, can);
    json_t *object = json_pack("{so so}", "emitted", percentiles_json(&sizes, false), "landed",
                               percentiles_json(&sizes, true));
    return can == AS_ALL_CANS ? with(object, "classes", classes_json(&sizes)) : object;
}
