#include "sim/measure/all_readings.h"

#include "sim/base/vector.h"
#include "sim/measure/film_stats.h"

typedef struct Surface {
    const FilmSpec *spec;
    ReadingVisitor *visit;
    void *context;
    int part;       // -1 is the paper
    PaperGrid grid; // of the paper
} Surface;

static void judge(void *context, const PartReading *reading) {
    const Surface *surface = context;
    const Verdict verdict = verdict_of(surface->spec, reading->film_um);
    surface->visit(surface->context, &(AsReading){.position = reading->middle,
                                                  .normal = reading->normal,
                                                  .area_mm2 = reading->area_mm2,
                                                  .thickness_um = reading->film_um,
                                                  .part = surface->part,
                                                  .back = reading->back,
                                                  .under = verdict == VERDICT_UNDER,
                                                  .within = verdict == VERDICT_WITHIN,
                                                  .over = verdict == VERDICT_OVER});
}

static void judge_paper_row(void *context, int row, const double *cells_um, int columns) {
    const PaperGrid *grid = &((const Surface *)context)->grid;
    PartReading reading = {.normal = grid->normal,
                           .area_mm2 =
                               1e6 * as_vector_length(grid->across) * as_vector_length(grid->down)};
    for (int x = 0; x < columns; x++) {
        reading.film_um = cells_um[x];
        reading.middle = paper_grid_point(grid, x + 0.5, row + 0.5);
        judge(context, &reading);
    }
}

void meters_free(Meters *meters) {
    for (int part = 0; part < AS_MAX_PARTS; part++) {
        part_meter_destroy(meters->parts[part]);
    }
}

static bool visit_part(const AsScene *scene, AsSim *sim, Meters *meters, Surface *surface,
                       AsError *error) {
    if (!meters) {
        return part_readings_visit(scene, sim, surface->part, judge, surface, error);
    }
    PartMeter **meter = &meters->parts[surface->part];
    *meter = *meter ? *meter : part_meter_create(scene, sim, surface->part, error);
    return *meter && part_meter_visit(*meter, judge, surface, error);
}

bool all_readings_visit(const AsScene *scene, AsSim *sim, Meters *meters, ReadingVisitor *visit,
                        void *context, AsError *error) {
    Surface surface = {&scene->film, visit, context, .part = 0};
    for (; surface.part < scene->def.part_count; surface.part++) {
        if (!scene_is_mask(scene, surface.part) &&
            !visit_part(scene, sim, meters, &surface, error)) {
            return false;
        }
    }
    const AsInfo info = as_sim_info(sim);
    FilmScan patches = film_gauge_scan(&scene->film, &info);
    if (paper_is_backdrop(scene) || !info.has_paper || patches.area.width == 0) {
        return true;
    }
    surface.part = -1;
    surface.grid = paper_grid_of(&patches, &scene->def.paper, &info);
    patches.visit = judge_paper_row;
    patches.context = &surface;
    return film_scan(sim, &patches, 1, error);
}
