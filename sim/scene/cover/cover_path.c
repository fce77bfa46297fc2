#include "sim/scene/cover/cover_path.h"

#include "sim/base/error.h"
#include "sim/def/fan.h"

#include <stdlib.h>

#define MOST_POSES 200000
#define NOTABLE_SLOWING 1.1
#define NOTABLE_SHARE 0.01

static bool has_a_piece(const Passes *passes) {
    return passes->pose_count > passes->count;
}

bool cover_lay_passes(Passes *passes, const Survey *survey, const Layout *layout,
                      const AsScene *scene, int can, AsError *error) {
    const ConfigSection *section = &scene->config->cans[can];
    const double length = survey_area(survey, GLANCED) / layout->spacing;
    if (length / layout->step > MOST_POSES) {
        as_fail(error, AS_BAD_INPUT,
                "passes %.3g m apart would be %.0f m long, over the limit of %.0f m for this "
                "spray; raise it, or the standoff",
                layout->spacing, length, MOST_POSES * layout->step);
        return blame_setting(section, "raster_spacing", error);
    }
    if (!passes_lay(passes, &survey->spots, survey->is_sprayable, layout, &survey->aiming)) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    if (!has_a_piece(passes)) {
        as_fail(error, AS_BAD_INPUT,
                "no pass fits %g m from the measured surface, as the wall or other surfaces are in "
                "the way; lower it, move the part, or set [paper] enabled = off",
                survey->aiming.standoff);
        return blame_setting(section, "standoff", error);
    }
    return true;
}

// The speed is that of the place aimed at, so that a curved surface gets the film of a flat one.
static double *even_dwells(const Passes *passes, const Tracing *tracing) {
    double *dwells_s = calloc(passes->pose_count + 1, sizeof *dwells_s);
    for (size_t i = 0; dwells_s && i + 1 < passes->pose_count; i++) {
        const double length =
            sqrt(squared_distance(gun_target(&passes->poses[i], tracing->standoff),
                                  gun_target(&passes->poses[i + 1], tracing->standoff)));
        dwells_s[i] = fmax(length / tracing->speed, 1e-9);
    }
    return dwells_s;
}

static void warn_of_shortfalls(AsScene *scene, int can, const Survey *survey, const Route *route,
                               const double *dwells_s) {
    const char *name = scene->cans[can].name;
    double asked_s = 0, taken_s = 0;
    for (const Waypoint *leg = route->at; leg < route->at + route->count; leg++) {
        asked_s += leg->sprays ? dwells_s[leg->piece] : 0;
        taken_s += leg->sprays ? leg->duration_s : 0;
    }
    if (taken_s > NOTABLE_SLOWING * asked_s) {
        warnings_add(&scene->warnings,
                     "can %s sprays for %.0f %% longer than its path_speed asks, to keep within "
                     "max_speed, max_acceleration and max_turn_deg_s",
                     name, 100 * (taken_s / asked_s - 1));
    }
    const double missed = 1 - survey_area(survey, REACHED) / survey_area(survey, HIDDEN);
    if (missed > NOTABLE_SHARE) {
        warnings_add(&scene->warnings, "can %s cannot reach %.0f %% of the measured surface", name,
                     100 * missed);
    }
}

static void roll_fans(Route *route, double roll_deg) {
    for (Waypoint *at = route->at; at < route->at + route->count; at++) {
        Orientation *tool = &at->pose.orientation;
        tool->fan = as_fan_rolled(tool->fan, tool->aim, roll_deg);
    }
}

static bool join_and_time(AsScene *scene, int can, const Survey *survey, const Passes *passes,
                          AsError *error) {
    const SceneCan *own = &scene->cans[can];
    double *dwells_s = even_dwells(passes, &own->tracing);
    if (!dwells_s) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    Route route = {0};
    bool ok = route_join(&route, passes, dwells_s, &survey->aiming.space, &survey->layout, error);
    if (ok) {
        route_time(&route, dwells_s, &own->machine);
        warn_of_shortfalls(scene, can, survey, &route, dwells_s);
        roll_fans(&route, scene->def.cans[can].roll_deg);
        ok = route_give_to_can(&route, &scene->def.paper, &scene->can_defs[can], error);
    }
    free(route.at);
    free(dwells_s);
    return ok;
}

bool cover_path_make(AsScene *scene, int can, AsError *error) {
    Survey survey;
    Passes passes = {0};
    const bool ok = survey_make(&survey, scene, can, error) &&
                    cover_lay_passes(&passes, &survey, &survey.layout, scene, can, error) &&
                    join_and_time(scene, can, &survey, &passes, error);
    passes_free(&passes);
    survey_free(&survey);
    return ok;
}
