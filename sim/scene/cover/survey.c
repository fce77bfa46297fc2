#include "sim/scene/cover/survey.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/def/motion.h"

#define MOST_SPOTS 30000
#define FEWEST_SPOTS 1000
#define CREASED_FLATNESS 0.95 // as of two equal facets 36 degrees apart
#define LIFT_PITCHES 0.2      // so that a line of sight clears the facets round its start

#define CLEARANCE_SHARE 0.25 // of the standoff
#define MOST_CLEARANCE_SHARE 0.8
#define PASSES_IN_A_PATTERN 3.5
#define NARROWEST_DEG 10 // gusts spread any spray this far
#define WIDEST_DEG 90    // and what leaves at more comes in too flat to count
#define MOST_STANDOFF 2
#define MOST_SPACING 10 // patterns
#define MOST_PIECES 10000

typedef struct Gathering {
    Spots *spots;
    bool has_memory;
    const PartGauge *gauge;
    int first_spot, *cell_spots; // of the part in hand
} Gathering;

static double width_at(double standoff, double angle_deg) {
    return 2 * standoff * tan(fmin(fmax(angle_deg, NARROWEST_DEG), WIDEST_DEG) * AS_PI / 360);
}

static Layout layout_for(const AsCanDef *def, const SceneCan *own) {
    const double wide = width_at(own->tracing.standoff, fmax(def->fan_deg, def->cone_deg));
    return (Layout){.spacing = own->raster.spacing == AS_AUTO ? wide / PASSES_IN_A_PATTERN
                                                              : own->raster.spacing,
                    .wide = wide,
                    .narrow = width_at(own->tracing.standoff, def->cone_deg),
                    .angle_deg = own->raster.angle_deg,
                    .home = def->position};
}

static bool check_settings(const AsScene *scene, int can, AsError *error) {
    const SceneCan *own = &scene->cans[can];
    if (scene->def.model != AS_MODEL_SPRAY || !scene_coats_parts(scene)) {
        return as_refuse(error, "can", can, "path",
                         "there is no part to cover: that takes the spray model and a [part.NAME] "
                         "that is no mask; for the paper, use path = raster");
    }
    for (int part = 0; part < scene->def.part_count; part++) {
        if (as_part_moves(&scene->def.parts[part])) {
            return as_refuse(error, "part", part,
                             scene->def.parts[part].spin_rpm != 0 ? "spin_rpm" : "path",
                             "path = cover and --plan need parts that stand still");
        }
    }
    if (own->tracing.standoff > MOST_STANDOFF) {
        return as_refuse(error, "can", can, "standoff",
                         "got %g, expected up to %d to cover parts; it is in metres",
                         own->tracing.standoff, MOST_STANDOFF);
    }
    const double widest = MOST_SPACING * layout_for(&scene->def.cans[can], own).wide;
    if (own->raster.spacing > widest) {
        return as_refuse(error, "can", can, "raster_spacing",
                         "got %g, expected up to %.2g for a spray of this width; it is in metres",
                         own->raster.spacing, widest);
    }
    return own->machine.clearance <= MOST_CLEARANCE_SHARE * own->tracing.standoff ||
           as_refuse(error, "can", can, "clearance",
                     "got %g, expected up to %g, which is %g times the standoff",
                     own->machine.clearance, MOST_CLEARANCE_SHARE * own->tracing.standoff,
                     MOST_CLEARANCE_SHARE);
}

static AsSim *create_bare(const AsScene *scene, AsError *error) {
    AsSimDef def = scene->def;
    def.can_count = 0;
    def.backend = AS_BACKEND_CPU;
    def.air.model = AS_AIR_JET;
    def.runs = false;
    def.paper.resolution = 1;
    return as_sim_create(&def, error);
}

static void add_spot(void *context, const PartReading *reading) {
    Gathering *gathering = context;
    Spots *spots = gathering->spots;
    gathering->has_memory &= AS_MAKE_ROOM(spots->at, spots->room, spots->count + 1);
    if (gathering->has_memory) {
        spots->at[spots->count++] =
            (Spot){reading->outside, reading->normal, 1e-6 * reading->area_mm2,
                   reading->flatness < CREASED_FLATNESS};
    }
}

static void note_cell(void *context, const AsFacet *facet) {
    const Gathering *gathering = context;
    const int number = part_gauge_reading_number(gathering->gauge, facet);
    gathering->cell_spots[facet->cell] =
        number == NOT_MEASURED ? NOT_MEASURED : gathering->first_spot + number;
}

static bool gather_part(Survey *survey, const AsScene *scene, int part, AsError *error) {
    const PartArea area = part_area_of(scene, survey->sim, part);
    PartGauge *gauge = part_gauge_create(&area, &survey->gauge, error);
    if (!gauge) {
        return false;
    }
    int *cell_spots = survey->cell_spots[part] = calloc(area.info.cells, sizeof *cell_spots);
    Gathering gathering = {&survey->spots, cell_spots != NULL, gauge, (int)survey->spots.count,
                           cell_spots};
    part_gauge_visit(gauge, add_spot, &gathering);
    const bool ok = (gathering.has_memory || as_fail(error, AS_FAILED, "out of memory")) &&
                    as_sim_part_facets(survey->sim, part, note_cell, &gathering, error);
    part_gauge_destroy(gauge);
    return ok;
}

typedef struct Measuring {
    PartArea area;
    double area_m2;
} Measuring;

static void add_area(void *context, const AsFacet *facet) {
    Measuring *measuring = context;
    measuring->area_m2 += part_area_holds(&measuring->area, facet) ? facet->area_m2 : 0;
}

static bool choose_gauge(Survey *survey, const AsScene *scene, double *area_m2, AsError *error) {
    Measuring measuring = {0};
    double finest_mm = 0;
    for (int part = 0; part < scene->def.part_count; part++) {
        if (scene_is_mask(scene, part)) {
            continue;
        }
        measuring.area = part_area_of(scene, survey->sim, part);
        finest_mm = fmax(finest_mm, part_gauge_mm(&(FilmSpec){0}, &measuring.area.info));
        if (!as_sim_part_facets(survey->sim, part, add_area, &measuring, error)) {
            return false;
        }
    }
    *area_m2 = measuring.area_m2;
    const double side_mm = 1000 * sqrt(*area_m2);
    const double wanted_mm = fmin(fmin(scene->film.gauge_mm, 1000 * survey->layout.spacing / 4),
                                  side_mm / sqrt(FEWEST_SPOTS));
    survey->gauge.gauge_mm = fmax(fmax(wanted_mm, side_mm / sqrt(MOST_SPOTS)), finest_mm);
    survey->spots.pitch = survey->gauge.gauge_mm / 1000;
    return true;
}

static bool find_reach(Survey *survey, const SceneCan *own, AsError *error) {
    Aiming *aiming = &survey->aiming;
    aiming->standoff = own->tracing.standoff;
    aiming->lift = LIFT_PITCHES * survey->spots.pitch;
    const double clearance = own->machine.clearance == AS_AUTO ? CLEARANCE_SHARE * aiming->standoff
                                                               : own->machine.clearance;
    survey->reaches = calloc(survey->spots.count + 1, sizeof *survey->reaches);
    survey->is_sprayable = calloc(survey->spots.count + 1, sizeof *survey->is_sprayable);
    if (!survey->reaches || !survey->is_sprayable || !spots_find_neighbours(&survey->spots) ||
        !space_survey(&aiming->space, survey->sim, clearance)) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    for (size_t i = 0; i < survey->spots.count; i++) {
        const Spot *spot = &survey->spots.at[i];
        survey->reaches[i] = aim_reach(aiming, spot->place, spot->normal);
        survey->is_sprayable[i] = survey->reaches[i] <= GLANCED;
    }
    return true;
}

static bool survey_parts(Survey *survey, const AsScene *scene, int can, AsError *error) {
    double area_m2 = 0;
    Layout *layout = &survey->layout;
    *layout = layout_for(&scene->def.cans[can], &scene->cans[can]);
    bool ok =
        part_areas_check(scene, survey->sim, error) && choose_gauge(survey, scene, &area_m2, error);
    for (int part = 0; ok && part < scene->def.part_count; part++) {
        ok = scene_is_mask(scene, part) || gather_part(survey, scene, part, error);
    }
    layout->step =
        fmax(layout->narrow / 3, fmin(area_m2 / layout->spacing / MOST_PIECES, layout->wide));
    return ok && find_reach(survey, &scene->cans[can], error);
}

bool survey_make(Survey *survey, const AsScene *scene, int can, AsError *error) {
    *survey = (Survey){0};
    survey->sim = check_settings(scene, can, error) ? create_bare(scene, error) : NULL;
    return (survey->sim && survey_parts(survey, scene, can, error)) ||
           scene_locate_error(scene, error);
}

double survey_area(const Survey *survey, Reach worst) {
    double area = 0;
    for (size_t i = 0; i < survey->spots.count; i++) {
        area += survey->reaches[i] <= worst ? survey->spots.at[i].area : 0;
    }
    return area;
}

void survey_free(Survey *survey) {
    as_sim_destroy(survey->sim);
    spots_free(&survey->spots);
    free(survey->reaches);
    free(survey->is_sprayable);
    space_free(&survey->aiming.space);
    for (int part = 0; part < AS_MAX_PARTS; part++) {
        free(survey->cell_spots[part]);
    }
}

static void note_film(void *context, const PartReading *reading) {
    double **next = context;
    *(*next)++ = reading->film_um;
}

bool survey_read_film(const Survey *survey, const AsScene *scene, AsSim *sim, double *film_um,
                      AsError *error) {
    for (int part = 0; part < scene->def.part_count; part++) {
        if (scene_is_mask(scene, part)) {
            continue;
        }
        const PartArea area = part_area_of(scene, sim, part);
        PartGauge *gauge = part_gauge_create(&area, &survey->gauge, error);
        if (!gauge) {
            return false;
        }
        part_gauge_visit(gauge, note_film, (void *)&film_um);
        part_gauge_destroy(gauge);
    }
    return true;
}
