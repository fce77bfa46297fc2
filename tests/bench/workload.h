// Scenes for the benchmark, and the timing of the product's own frames on them.
#pragma once

#include "render/render.h"
#include "sim/scene/state.h"
#include "tests/bench/report.h"

#include <math.h>
#include <string.h>

#define BENCH_WIDTH 1920
#define BENCH_HEIGHT 1080
#define FRAME_MS (1000.0 / AS_FRAMES_PER_SECOND)
#define SPRAY_SETTLING_FRAMES 65 // the oldest mist lasts 60
#define MOST_TIMED_FRAMES 600

// A default can at 25 cm, from tests/data/spray_cases.csv.
#define DEFAULT_EFFICIENCY 0.691
#define EFFICIENCY_TOLERANCE 0.02

typedef struct Machine {
    AsBackend backend;
    AsMemory memory;
    double scale;    // of every load; below 1 for a small card, or a quick check
    bool thumbnails; // pictures are small, where only the checks matter
} Machine;

typedef struct Workload {
    AsSimDef def; // its `cans` are set when it runs
    AsCanDef cans[64];
    AsCamera camera;    // with no field of view, the scene is framed
    double camera_step; // along x, in each frame
    int width, height;
    int settling_frames, timed_frames;
    bool drawn;
    bool is_thumbnail; // an eighth as wide and as high
    bool draws_apart;  // in a pass of its own, after a step that is not drawn
    double efficiency; // that the timed frames must show; 0 if it is not known
} Workload;

typedef struct Timing {
    double median_ms, p99_ms;
    double first_frame_s; // from before the simulation is created
    double sub_steps_per_s;
    double air_cell_updates;    // in a timed frame
    double stage_ms[AS_STAGES]; // means of the timed frames
    AsInfo info;
    AsLedger ledger;
    uint64_t hash;
} Timing;

Timing summarize(double *frame_ms, int frames);

Workload spray_workload(const Machine *machine, double rate);
// A ball of particles, none of which lands while it is timed.
Workload classic_workload(const Machine *machine, double particles);
Workload scene_workload(const Machine *machine, const AsScene *scene);
Workload default_config_workload(const Machine *machine, AsScene **scene);

// Checks the results too.
Timing time_workload(const Workload *workload);

void report_stages(Report *report, const char *label, const Timing *timing);

// The highest load whose frame at the 99th percentile was measured to fit 1/60 s, or 0.
typedef Timing LoadTimer(const Machine *machine, double load);
double highest_live_load(const Machine *machine, LoadTimer *time_load, double guess, double most,
                         Timing *timing);

void bench_cpu(const Machine *machine, const char *only, Report *report);
void bench_gpu(const Machine *machine, const char *only, Report *report);
void bench_parts_on_cpu(const Machine *machine, Report *report);
void bench_parts_on_gpu(const Machine *machine, Report *report);

void bench_drips(const Machine *machine, Report *report);
void bench_air(const Machine *machine, Report *report);
void bench_hour_of_air(const Machine *machine, Report *report); // only when it is named
void bench_plans(const Machine *machine, Report *report);       // likewise

// Rows of cost against load that both back ends report.
void bench_scaling(const Machine *machine, const char *label, double rate, Report *report);

static inline bool is_chosen(const char *only, const char *group) {
    return !only || strstr(only, group);
}
