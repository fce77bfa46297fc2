#include "sim/measure/spot_test.h"

#include "sim/base/error.h"
#include "sim/measure/spray_pattern.h"

#include <math.h>
#include <stdlib.h>

#define BURST_S (2.0 / AS_FRAMES_PER_SECOND) // parcels do not meet, so its length has no effect
#define TEXELS_ACROSS_THE_SPOT 12
#define MOST_TEXELS 1024

// A whole wall is cut down to what the spray can reach, so that its texels stay fine.
#define REACH_IN_DISTANCES 4
#define LEAST_REACH 0.5 // mist drifts this far even from close by, and settles on a level paper

static AsPaperDef test_paper(const SpotTest *test, AsPaperDef paper) {
    const AsPaperDef *given = &test->scene->paper;
    const double longest = 2 * fmax(LEAST_REACH, REACH_IN_DISTANCES * test->distance);
    paper.normal = given->normal;
    paper.width = fmin(given->width, longest);
    paper.height = fmin(given->height, longest);
    const double texel = fmax(test->expected_width / TEXELS_ACROSS_THE_SPOT,
                              fmax(paper.width, paper.height) / MOST_TEXELS);
    paper.resolution = (int)ceil(paper.width / texel);
    return paper;
}

static AsCanDef test_can(const SpotTest *test) {
    const AsVector normal = test->scene->paper.normal;
    const double out = test->distance / hypot(normal.x, hypot(normal.y, normal.z));
    AsCanDef can = test->can;
    can.position = (AsVector){out * normal.x, out * normal.y, out * normal.z};
    can.direction = (AsVector){-normal.x, -normal.y, -normal.z};
    can.path = NULL;
    can.path_roll_deg = NULL;
    can.path_rows = 0;
    can.start_s = 0;
    can.stop_s = BURST_S;
    can.rate = test->parcels / BURST_S;
    can.max_particles = (uint64_t)test->parcels;
    return can;
}

static AsSim *create(const SpotTest *test, AsError *error) {
    const AsSimDef *scene = test->scene;
    const AsCanDef can = test_can(test);
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.seed = test->seed;
    def.gravity = scene->gravity;
    def.max_age_s = scene->max_age_s;
    def.air = scene->air;
    def.paper = test_paper(test, def.paper);
    def.cans = &can;
    def.can_count = 1;
    def.backend = scene->backend;
    def.memory = scene->memory;
    def.threads = scene->threads;
    def.simd = scene->simd;
    return as_sim_create(&def, error);
}

static bool spray(AsSim *sim, AsError *error) {
    while (!as_sim_is_finished(sim)) {
        if (!as_sim_step(sim, error)) {
            return false;
        }
    }
    return true;
}

static bool measure(const SpotTest *test, AsSim *sim, Measurement *result, AsError *error) {
    const AsInfo info = as_sim_info(sim);
    FilmScan scans[PATTERN_SCANS];
    PatternSums *sums = spray_pattern_start(film_area_of_paper(&info), scans);
    if (!sums) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    SprayPattern pattern = NO_SPRAY_PATTERN;
    const bool ok = film_scan(sim, scans, PATTERN_SCANS, error) &&
                    spray_pattern_finish(sums, sim, &pattern, error);
    free(sums);
    result->width = test->takes_height ? pattern.width_y : pattern.width;
    result->efficiency = as_sim_totals(sim).transfer_efficiency;
    return ok;
}

bool spot_test_run(const SpotTest *test, Measurement *result, AsError *error) {
    result->distance = test->distance;
    AsSim *sim = create(test, error);
    const bool ok = sim && spray(sim, error) && measure(test, sim, result, error);
    as_sim_destroy(sim);
    return ok;
}
