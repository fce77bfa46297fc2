#include "sim/scene/doubts.h"

#include "sim/base/vector.h"
#include "sim/def/air_model.h"
#include "sim/def/resolution.h"
#include "sim/scene/config.h"

#define STRONGEST_WIND 0.5
#define STRONGEST_SOLVED_WIND 1.0
#define STEEPEST_ANGLE_DEG 60.0
#define NOTABLE_SHARE 0.05 // of a can's paint
#define SMALLEST_SPHERE_UM 1.0
#define LARGEST_SPHERE_UM 700.0
#define ROUNDING 1e-6

static void check_wind(Warnings *warnings, const AsSimDef *def) {
    const double speed = as_vector_length(def->air.wind);
    const bool is_solved = as_air_model_for(def) == AS_AIR_SOLVED;
    const double strongest = is_solved ? STRONGEST_SOLVED_WIND : STRONGEST_WIND;
    if (speed > strongest + ROUNDING) {
        warnings_add(warnings, "a wind of %.3g m/s is over %g m/s: %s", speed, strongest,
                     is_solved ? "the solved air is not checked in so strong a one"
                               : "the model shifts the spray but does not tear it apart");
    }
}

static double angle_deg(AsVector direction, AsVector normal) {
    const double cosine = -as_vector_dot(direction, normal) /
                          (as_vector_length(direction) * as_vector_length(normal));
    return acos(fmax(-1, fmin(1, cosine))) * 180 / M_PI;
}

static double steepest_angle_deg(const AsCanDef *can, AsVector normal) {
    double steepest = can->path_rows > 0 ? 0 : angle_deg(can->direction, normal);
    for (size_t i = 0; i < can->path_rows; i++) {
        if (can->path[i].trigger || (i > 0 && can->path[i - 1].trigger)) {
            steepest = fmax(steepest, angle_deg(can->path[i].direction, normal));
        }
    }
    return steepest;
}

static void check_angles(Warnings *warnings, const AsScene *scene) {
    for (int i = 0; i < scene->def.can_count; i++) {
        const double angle = steepest_angle_deg(&scene->def.cans[i], scene->def.paper.normal);
        if (angle > STEEPEST_ANGLE_DEG + ROUNDING) {
            warnings_add(warnings,
                         "can %s sprays %.0f degrees from head-on; beyond %g the model is doubtful",
                         scene->cans[i].name, angle, STEEPEST_ANGLE_DEG);
        }
    }
}

static void check_openings(Warnings *warnings, const AsScene *scene) {
    const AsCanDef plain = as_can_def_default(AS_MODEL_SPRAY);
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsCanDef *can = &scene->def.cans[i];
        const double opening = fmax(can->cone_deg, can->fan_deg);
        if (opening > 2 * STEEPEST_ANGLE_DEG) {
            warnings_add(warnings, "can %s has a %s of %g degrees; beyond %g the model is doubtful",
                         scene->cans[i].name, can->fan_deg > 0 ? "fan" : "cone", opening,
                         2 * STEEPEST_ANGLE_DEG);
        }
        if (can->fan_deg == 0 && (can->fan_beta != plain.fan_beta || can->fan_split > 0)) {
            warnings_add(warnings, "can %s: fan_beta and fan_split are ignored without a fan_deg",
                         scene->cans[i].name);
        }
    }
}

static double volume_below(const AsCanDef *can, double diameter_um) {
    if (can->size_rows == 0) {
        return can->diameter_um > 0 ? can->diameter_um <= diameter_um
                                    : 1 - exp2(-pow(diameter_um / can->dv50_um, can->size_spread));
    }
    const AsSizeRow *row = can->size_table, *last = row + can->size_rows - 1;
    if (diameter_um < row->diameter_um || diameter_um >= last->diameter_um) {
        return diameter_um >= last->diameter_um;
    }
    while (row[1].diameter_um <= diameter_um) {
        row++;
    }
    const double share =
        log(diameter_um / row->diameter_um) / log(row[1].diameter_um / row->diameter_um);
    return row->volume_below + share * (row[1].volume_below - row->volume_below);
}

static void check_sizes(Warnings *warnings, const AsScene *scene) {
    for (int i = 0; i < scene->def.can_count; i++) {
        const AsCanDef *can = &scene->def.cans[i];
        const double outside = volume_below(can, SMALLEST_SPHERE_UM - ROUNDING) + 1 -
                               volume_below(can, LARGEST_SPHERE_UM);
        if (outside > NOTABLE_SHARE) {
            warnings_add(warnings,
                         "can %s has %.0f %% of its paint in droplets outside %g to %g µm, where "
                         "the model's drag is doubtful",
                         scene->cans[i].name, 100 * outside, SMALLEST_SPHERE_UM, LARGEST_SPHERE_UM);
        }
    }
}

static bool is_given(const Config *config, SectionKind kind, const char *key) {
    for (int i = 0; kind == SECTION_CAN && i < config->can_count; i++) {
        if (config_entry(&config->cans[i], key)) {
            return true;
        }
    }
    return config_entry(&config->unnamed[kind], key) != NULL;
}

static void check_other_model(Warnings *warnings, const AsScene *scene) {
    char keys[400] = "";
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        for (int i = 0; i < section_types[kind].count; i++) {
            const Setting *setting = &section_types[kind].settings[i];
            if (!setting_applies(setting, scene->def.model) &&
                is_given(scene->config, kind, setting->key)) {
                text_append(keys, sizeof keys, "%s%s", *keys ? ", " : "", setting->key);
            }
        }
    }
    if (*keys) {
        warnings_add(warnings, "the %s model ignores %s", model_names[scene->def.model], keys);
    }
}

static void check_region(Warnings *warnings, const char *part, const PartRegion *region) {
    if (isnan(region->facing.x) && region->facing_deg != DEFAULT_PART_REGION.facing_deg) {
        warnings_add(warnings, "part %s: film_facing_deg is ignored without a film_facing", part);
    }
}

static void check_film(Warnings *warnings, const AsScene *scene) {
    const FilmSpec *film = &scene->film;
    const AsPaperDef *paper = &scene->def.paper;
    const double overhang = fmax(fabs(film->center[0]) + (film->size[0] - paper->width) / 2,
                                 fabs(film->center[1]) + (film->size[1] - paper->height) / 2);
    if (film->size[0] > 0 && overhang > ROUNDING) {
        warnings_add(warnings, "the [film] rectangle reaches past the paper; only what is on the "
                               "paper is measured");
    } else if (film->size[0] == 0 && (film->center[0] != 0 || film->center[1] != 0)) {
        warnings_add(warnings, "film.center is ignored without a film.size");
    }
    const double texel_mm = 1000 * paper->width / as_resolution_for(&scene->def);
    const bool matters = film->target_um > 0 || is_given(scene->config, SECTION_FILM, "gauge_mm");
    if (matters && texel_mm > film->gauge_mm + ROUNDING) {
        warnings_add(
            warnings,
            "a texel of %.3g mm is wider than the gauge's %g mm, and takes its place; raise "
            "paper.resolution",
            texel_mm, film->gauge_mm);
    }
}

void warnings_check_scene(Warnings *warnings, const AsScene *scene) {
    const bool is_blank_sheet =
        (is_given(scene->config, SECTION_PAPER, "size") || scene->ground_file) &&
        scene->def.model == AS_MODEL_SPRAY && scene->film.target_um == 0;
    if (scene->def.can_count == 0 && !is_blank_sheet) {
        warnings_add(warnings,
                     "the scene has no [can.NAME] section, so nothing is sprayed except by hand");
    }
    check_other_model(warnings, scene);
    for (int i = 0; i < scene->def.part_count; i++) {
        check_region(warnings, scene->parts[i].name, &scene->parts[i].region);
    }
    if (scene->def.model == AS_MODEL_SPRAY) {
        check_wind(warnings, &scene->def);
        check_openings(warnings, scene);
        check_sizes(warnings, scene);
    }
    if (scene->def.model == AS_MODEL_SPRAY && scene->def.paper.enabled) {
        check_film(warnings, scene);
        if (scene->def.part_count == 0) { // otherwise the cans need not be aimed at the paper
            check_angles(warnings, scene);
        }
    }
}
