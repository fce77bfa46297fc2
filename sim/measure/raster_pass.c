#include "sim/measure/raster_pass.h"

#include "sim/def/paper_basis.h"
#include "sim/measure/spot_test.h"

#include <math.h>

#define PARCELS 40000 // for a width to about 1 %
#define LEAST_DISTANCE 0.01
#define NARROW_WIDTH 0.1 // of the distance

static bool is_one_raster(const AsScene *scene) {
    return scene->def.can_count == 1 && scene->cans[0].path_kind == PATH_RASTER;
}

static bool spray_pass(const AsScene *scene, double distance, double *width, double *overlap,
                       AsError *error) {
    AsSimDef wall = scene->def;
    wall.paper.width = wall.paper.height = INFINITY;
    wall.backend = AS_BACKEND_CPU; // the run may have filled the GPU
    const SpotTest test = {.scene = &wall,
                           .can = scene->def.cans[0],
                           .seed = wall.seed,
                           .parcels = PARCELS,
                           .distance = distance,
                           .expected_width = NARROW_WIDTH * distance,
                           .takes_height = true};
    Measurement pass;
    if (!spot_test_run(&test, &pass, error)) {
        return false;
    }
    *width = pass.width;
    *overlap = 1 - raster_spacing(&scene->cans[0].raster) / pass.width;
    return true;
}

bool raster_pass_measure(const AsScene *scene, FilmStats *film, AsError *error) {
    if (!is_one_raster(scene) || isnan(film->pattern.width)) {
        return true;
    }
    film->pattern.length = NAN;
    film->pattern.angle_deg = NAN;
    return spray_pass(scene, scene->cans[0].tracing.standoff, &film->pattern.width, &film->overlap,
                      error);
}

bool raster_pass_measure_part(const AsScene *scene, PartPattern *pattern, AsError *error) {
    const AsBasis paper = as_paper_basis(&scene->def.paper);
    const double distance =
        scene->cans[0].tracing.standoff - as_point_in(&paper, pattern->center).z;
    if (!is_one_raster(scene) || !(distance > LEAST_DISTANCE)) {
        return true;
    }
    pattern->length = NAN;
    return spray_pass(scene, distance, &pattern->width, &pattern->overlap, error);
}
