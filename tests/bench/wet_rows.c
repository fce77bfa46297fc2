// The benchmark's rows for painting by hand while paint runs.
#include "sim/scene/cap.h"
#include "tests/bench/workload.h"

#include <stdio.h>
#include <stdlib.h>

#define DRIPS 50
#define SPOT_FRAMES 6
#define STROKES 5
#define STROKE_FRAMES 60
#define COLUMNS 1280
#define ROWS 720
#define WIDTH 1.6

static const AsVector ahead = {0, 0, -1};

static void report_for(const Machine *machine, Report *report, const char *what, double value,
                       Target target) {
    char name[128];
    (void)snprintf(name, sizeof name, "%s, by hand with %d drips running, %s",
                   machine->backend == AS_BACKEND_CUDA ? "GPU" : "CPU", DRIPS, what);
    report_figure(report, name, value, "ms", target);
}

static double spot_x(int drip) {
    return WIDTH * ((drip + 1.0) / (DRIPS + 1) - 0.5);
}

// The sheet of assets/blank.ini. One can leaves a row of thick spots, and the other is the hand's.
static AsSimDef studio(const Machine *machine, AsCanDef cans[2], AsPathRow spots[2 * DRIPS]) {
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.backend = machine->backend;
    def.memory = machine->memory;
    def.threads = 2;
    def.paper.width = WIDTH;
    def.paper.height = WIDTH * ROWS / COLUMNS;
    def.paper.resolution = COLUMNS;
    def.cans = cans;
    def.can_count = 2;
    for (int row = 0; row < 2 * DRIPS; row++) {
        const int drip = row / 2, frame = (drip + row % 2) * SPOT_FRAMES;
        spots[row] = (AsPathRow){
            (double)frame / AS_FRAMES_PER_SECOND, {spot_x(drip), 0.38, 0.06}, ahead, row % 2 == 0};
    }
    cans[0] = cans[1] = as_can_def_default(AS_MODEL_SPRAY);
    cap_apply(CAP_SKINNY, &cans[0]);
    cans[0].flow_g_s = 6;
    cans[0].path = spots;
    cans[0].path_rows = (size_t)2 * DRIPS;
    cans[0].rate = 1e5;
    cap_apply(CAP_STANDARD, &cans[1]);
    cans[1].color = (AsColor){250, 200, 0};
    cans[1].steered = true;
    cans[1].rate = machine->backend == AS_BACKEND_CUDA ? 5e6 : 3e5; // as in the window
    return def;
}

static void find_tips(AsSim *sim, int tips[DRIPS]) {
    double *film_um = malloc(sizeof(double[ROWS][COLUMNS]));
    AsError error;
    require(film_um && as_sim_read_film(sim, 0, ROWS, film_um, &error), "the film is read");
    for (int texel = 0; texel < ROWS * COLUMNS; texel++) {
        const long drip = lround((texel % COLUMNS + 0.5) * (DRIPS + 1) / COLUMNS) - 1;
        if (film_um[texel] > 100 && drip >= 0 && drip < DRIPS) { // a bead
            tips[drip] = texel / COLUMNS;
        }
    }
    free(film_um);
}

static bool begin_stroke(AsSim *sim, int stroke, AsError *error) {
    const uint64_t frame = as_sim_info(sim).frame;
    const AsPathRow rows[] = {
        {(double)frame / AS_FRAMES_PER_SECOND, {-0.6, 0.3 - 0.1 * stroke, 0.2}, ahead, true},
        {(double)(frame + STROKE_FRAMES) / AS_FRAMES_PER_SECOND,
         {0.6, 0.2 - 0.1 * stroke, 0.2},
         ahead,
         false}};
    return as_sim_begin_stroke(sim, 1, error) && as_sim_steer(sim, 1, rows, 2, error);
}

void bench_drips(const Machine *machine, Report *report) {
    AsCanDef cans[2];
    AsPathRow spots[2 * DRIPS];
    const AsSimDef def = studio(machine, cans, spots);
    AsError error;
    AsSim *sim = as_sim_create(&def, &error);
    AsRenderer *renderer = sim ? as_renderer_create(sim, COLUMNS, ROWS, &error) : NULL;
    require(renderer != NULL, error.message);
    const AsCamera camera = as_camera_face_on(&def, 40, (double)COLUMNS / ROWS);
    for (int frame = 0; frame < (DRIPS + 2) * SPOT_FRAMES; frame++) {
        require(as_renderer_step(renderer, &camera, &error), error.message);
    }
    int first_tips[DRIPS] = {0}, last_tips[DRIPS] = {0};
    find_tips(sim, first_tips);
    const AsInfo before = as_sim_info(sim);
    double frame_ms[STROKES * STROKE_FRAMES], first_frame_ms[STROKES];
    for (int frame = 0; frame < STROKES * STROKE_FRAMES; frame++) {
        const double begin_s = now_s();
        require((frame % STROKE_FRAMES > 0 || begin_stroke(sim, frame / STROKE_FRAMES, &error)) &&
                    as_renderer_step(renderer, &camera, &error),
                error.message);
        frame_ms[frame] = 1e3 * (now_s() - begin_s);
        first_frame_ms[frame / STROKE_FRAMES] = frame_ms[frame - frame % STROKE_FRAMES];
    }
    find_tips(sim, last_tips);
    for (int drip = 0; drip < DRIPS; drip++) {
        require(last_tips[drip] > first_tips[drip] + 5, "every drip has run");
    }
    AsFilmStats film;
    require(as_sim_film_stats(sim, &film, &error), error.message);
    require_close((film.solids_mm3 + film.ran_off_mm3) / as_sim_totals(sim).solids_landed_mm3, 1,
                  1e-9, "the solids that are kept");
    const double flow_s = as_sim_info(sim).stage_s[AS_STAGE_FLOW] - before.stage_s[AS_STAGE_FLOW];
    const double begin_s = now_s();
    require(as_sim_undo_stroke(sim, &error), error.message);
    const double undo_ms = 1e3 * (now_s() - begin_s);
    require(as_sim_read_film(sim, 0, 0, NULL, &error), error.message);
    const double whole_undo_ms = 1e3 * (now_s() - begin_s);
    const Timing timing = summarize(frame_ms, STROKES * STROKE_FRAMES);
    report_for(machine, report, "frame", timing.median_ms, (Target){AT_MOST, FRAME_MS});
    report_for(machine, report, "frame at the 99th percentile", timing.p99_ms,
               (Target){AT_MOST, FRAME_MS});
    report_for(machine, report, "a stroke's first frame",
               summarize(first_frame_ms, STROKES).median_ms, UNTARGETED);
    report_for(machine, report, "stage flow", 1e3 * flow_s / (STROKES * STROKE_FRAMES), UNTARGETED);
    report_for(machine, report, "undo of a stroke of a second", undo_ms, UNTARGETED);
    report_for(machine, report, "that undo, until all drips are back", whole_undo_ms, UNTARGETED);
    as_renderer_destroy(renderer);
    as_sim_destroy(sim);
}
