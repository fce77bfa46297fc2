// The benchmark's rows for the CUDA back end. Targets in absolute units are for an H100.
#include "render/lens.h"
#include "sim/cans/paint.h"
#include "sim/def/paper_basis.h"
#include "tests/bench/baselines.h"
#include "tests/bench/workload.h"

#include <stdio.h>

#define SPRAY_BYTES_FOR_RATE 37.5 // the pool holds a second's parcels
#define CLASSIC_BYTES 32.0

static double most_that_fit(double bytes_each) {
    return 0.97 * (double)baseline_free_bytes() / bytes_each;
}

static Timing time_spray(const Machine *machine, double rate) {
    const Workload workload = spray_workload(machine, rate);
    return time_workload(&workload);
}

static Timing time_classic(const Machine *machine, double particles) {
    const Workload workload = classic_workload(machine, particles);
    return time_workload(&workload);
}

static Timing time_port(const Machine *machine, double rate, bool plain_steps) {
    Workload workload = spray_workload(machine, rate);
    workload.def.cans = workload.cans;
    const AsBasis paper = as_paper_basis(&workload.def.paper);
    const AsCamera camera =
        as_camera_framing(&workload.def, 40, (double)BENCH_WIDTH / BENCH_HEIGHT);
    const AsLens lens = as_lens(&camera, paper.origin, BENCH_WIDTH, BENCH_HEIGHT);
    PortScene scene = {.atmosphere = as_atmosphere_of(&workload.def, &paper),
                       .nozzle = as_paint_of(&workload.def, workload.cans).nozzle,
                       .splat = {.width = BENCH_WIDTH, .height = BENCH_HEIGHT},
                       .distance = (float)workload.cans[0].position.z,
                       .rate = rate,
                       .plain_steps = plain_steps};
    as_lens_to_cells(&lens, 1, scene.splat.to_pixel);
    double frame_ms[30];
    require_close(baseline_plain_port(scene, SPRAY_SETTLING_FRAMES, 30, frame_ms),
                  DEFAULT_EFFICIENCY, EFFICIENCY_TOLERANCE, "the plain port's transfer efficiency");
    return summarize(frame_ms, 30);
}

static Timing time_plain_port(const Machine *machine, double rate) {
    return time_port(machine, rate, true);
}

static Timing time_port_with_fewer_steps(const Machine *machine, double rate) {
    return time_port(machine, rate, false);
}

static double bytes_for_each(const Timing *timing) {
    return (double)timing->info.bytes / (double)timing->info.capacity;
}

static void bench_spray(const Machine *machine, Report *report) {
    Timing port = {0};
    Timing spray = {0};
    const double port_rate = highest_live_load(machine, time_plain_port, 4.5e8 * machine->scale,
                                               most_that_fit(48), &port);
    const double stepped_rate =
        highest_live_load(machine, time_port_with_fewer_steps, port_rate, most_that_fit(48), &port);
    const double rate = highest_live_load(machine, time_spray, 2e9 * machine->scale,
                                          most_that_fit(SPRAY_BYTES_FOR_RATE), &spray);
    require(port_rate > 0 && rate > 0, "some rate holds 60 fps");
    report_figure(report, "Spray, plain fast-maths port at 60 fps", port_rate, "parcels/s",
                  UNTARGETED);
    report_figure(report, "Spray, that port with the product's step rule", stepped_rate,
                  "parcels/s", UNTARGETED);
    report_figure(report, "Spray at 60 fps", rate, "parcels/s", (Target){AT_LEAST, 1.8e9});
    report_stages(report, "Spray", &spray);
    report_figure(report, "Spray against the plain port", rate / port_rate, "x",
                  (Target){AT_LEAST, 2});
    report_figure(report, "Spray, in the air", (double)spray.ledger.airborne, "parcels",
                  UNTARGETED);
    report_figure(report, "Spray, work", spray.sub_steps_per_s / 1e9, "G sub-steps/s", UNTARGETED);
    report_figure(report, "Spray, p99 frame against the median", spray.p99_ms / spray.median_ms,
                  "x", (Target){AT_MOST, 1.3});
    report_figure(report, "Spray, GPU memory for each particle of capacity", bytes_for_each(&spray),
                  "bytes", (Target){AT_MOST, 64});
}

static void bench_classic_update(const Machine *machine, Report *report) {
    const double particles = 0x1p28 * machine->scale;
    double frame_ms[30];
    baseline_copy((size_t)(24 * particles), 30, frame_ms);
    const double copy_ms = summarize(frame_ms, 30).median_ms;
    const double distance = baseline_textbook((size_t)particles, 125, 0.05f, 30, frame_ms);
    require_close(distance, log(1 + 0.05 * 125 * 0.5) / 0.05, 1, "the textbook kernel's distance");
    const double textbook_ms = summarize(frame_ms, 30).median_ms;
    Workload workload = classic_workload(machine, particles);
    workload.drawn = false;
    const double update_ms = time_workload(&workload).median_ms;

    report_figure(report, "Copy bandwidth, read plus written", 48e-9 * particles / copy_ms, "TB/s",
                  UNTARGETED);
    report_figure(report, "Classic, textbook kernel", 1e-6 * particles / textbook_ms, "G updates/s",
                  UNTARGETED);
    report_figure(report, "Classic, update alone", 1e-6 * particles / update_ms, "G updates/s",
                  UNTARGETED);
    report_figure(report, "Classic, update against a copy of the particles", copy_ms / update_ms,
                  "x", (Target){AT_LEAST, 1.2});
    report_figure(report, "Classic, update against the textbook kernel", textbook_ms / update_ms,
                  "x", (Target){AT_LEAST, 3});
}

static void bench_tutorial(const Machine *machine, Report *report) {
    static const char *const names[] = {"Tutorial, its kernel with the particles copied back",
                                        "Tutorial, its kernel",
                                        "Tutorial, arrays",
                                        "Tutorial, four at once",
                                        "Tutorial, the product's update",
                                        "Tutorial, the product drawing in a second pass",
                                        "Tutorial, the product drawing in the same pass"};
    const double particles = 0x1p28 * machine->scale;
    for (int step = 0; step < COUNT_OF(names); step++) {
        Timing timing;
        if (step < TUTORIAL_STEPS) {
            double frame_ms[30];
            require_close(tutorial_step((TutorialStep)step, (size_t)particles, 30, frame_ms),
                          log(1 + 0.05 * 125 * 0.5) / 0.05, 0.01, names[step]);
            timing = summarize(frame_ms, 30);
        } else {
            Workload workload = classic_workload(machine, particles);
            workload.draws_apart = step == TUTORIAL_STEPS + 1;
            workload.drawn = step == TUTORIAL_STEPS + 2;
            timing = time_workload(&workload);
        }
        report_figure(report, names[step], timing.median_ms, "ms", UNTARGETED);
    }
}

static void bench_classic_drawn(const Machine *machine, Report *report) {
    Timing drawn = {0};
    const double particles = highest_live_load(machine, time_classic, 1.1e9 * machine->scale,
                                               most_that_fit(CLASSIC_BYTES), &drawn);
    require(particles > 0, "some count holds 60 fps");
    report_figure(report, "Classic, simulated and drawn at 60 fps", particles, "particles",
                  (Target){AT_LEAST, 1e9});
    report_stages(report, "Classic", &drawn);
    report_figure(report, "Classic, p99 frame against the median", drawn.p99_ms / drawn.median_ms,
                  "x", (Target){AT_MOST, 1.3});
    report_figure(report, "Classic, GPU memory for each particle of capacity",
                  bytes_for_each(&drawn), "bytes", (Target){AT_MOST, 36});
}

static void bench_default(const Machine *machine, Report *report) {
    AsScene *scene = NULL;
    const Workload workload = default_config_workload(machine, &scene);
    const Timing timing = time_workload(&workload);
    as_scene_destroy(scene);
    report_hardware(report, "GPU", timing.info.device);
    report_hardware(report, "GPU memory",
                    machine->memory == AS_MEMORY_DEVICE ? "device" : "managed");
    report_figure(report, "GPU, default config, frame", timing.median_ms, "ms",
                  (Target){AT_MOST, 1});
}

static void bench_counts(const Machine *machine, Report *report) {
    Workload alive = classic_workload(machine, 1.01 * 0x1p31 * machine->scale);
    alive.timed_frames = 10;
    report_figure(report, "Classic, most alive with the ledger closing",
                  (double)time_workload(&alive).ledger.airborne, "particles",
                  (Target){AT_LEAST, 0x1p31});
    Workload emitted = spray_workload(machine, 1e9 * machine->scale);
    emitted.timed_frames = 200;
    report_figure(report, "Spray, most emitted with the ledger closing",
                  (double)time_workload(&emitted).ledger.emitted, "parcels",
                  (Target){AT_LEAST, 0x1p32});
}

static void report_point(Report *report, const char *model, Timing timing) {
    char name[64];
    (void)snprintf(name, sizeof name, "Curve, %s, %.3g in the air", model,
                   (double)timing.ledger.airborne);
    report_figure(report, name, timing.median_ms, "ms", UNTARGETED);
}

static void bench_curve(const Machine *machine, Report *report) {
    for (int step = 0; step <= 6; step++) {
        const double load = 1e6 * machine->scale * pow(10, 0.5 * step);
        report_point(report, "spray", time_spray(machine, 1.5 * load));
        report_point(report, "classic", time_classic(machine, load));
    }
}

// One steady scene of each model, for a profiler to attach to.
static void bench_steady(const Machine *machine, Report *report) {
    const Timing spray = time_spray(machine, 1e9 * machine->scale);
    report_figure(report, "Spray, frame at 1e9 parcels/s times the scale", spray.median_ms, "ms",
                  UNTARGETED);
    report_stages(report, "Spray, that frame", &spray);
    const Timing classic = time_classic(machine, 6e8 * machine->scale);
    report_figure(report, "Classic, frame with 6e8 particles times the scale", classic.median_ms,
                  "ms", UNTARGETED);
    report_stages(report, "Classic, that frame", &classic);
}

void bench_gpu(const Machine *machine, const char *only, Report *report) {
    static const struct {
        const char *name;
        void (*run)(const Machine *machine, Report *report);
    } groups[] = {{"default", bench_default},       {"steady", bench_steady},
                  {"spray", bench_spray},           {"update", bench_classic_update},
                  {"classic", bench_classic_drawn}, {"counts", bench_counts},
                  {"curve", bench_curve},           {"parts", bench_parts_on_gpu},
                  {"drips", bench_drips},           {"air", bench_air},
                  {"tutorial", bench_tutorial}};
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++) {
        if (is_chosen(only, groups[i].name)) {
            groups[i].run(machine, report);
        }
    }
    if (only && is_chosen(only, "plans")) {
        bench_plans(machine, report);
    }
    if (only && is_chosen(only, "hour")) {
        bench_hour_of_air(machine, report);
    }
    if (is_chosen(only, "scaling")) {
        bench_scaling(machine, "GPU", 1e9 * machine->scale, report);
    }
}
