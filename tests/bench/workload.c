#include "tests/bench/workload.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

Timing summarize(double *frame_ms, int frames) {
    qsort(frame_ms, (size_t)frames, sizeof *frame_ms, compare_times);
    return (Timing){.median_ms = frame_ms[frames / 2],
                    .p99_ms = frame_ms[(int)ceil(0.99 * frames) - 1]};
}

static Workload one_can(const Machine *machine, AsModel model) {
    Workload workload = {.def = as_sim_def_default(model),
                         .width = BENCH_WIDTH,
                         .height = BENCH_HEIGHT,
                         .drawn = true,
                         .is_thumbnail = machine->thumbnails};
    workload.def.backend = machine->backend;
    workload.def.memory = machine->memory;
    workload.def.can_count = 1;
    workload.def.max_age_s = model == AS_MODEL_SPRAY ? 1 : 60;
    workload.def.paper.resolution = 1024;
    workload.cans[0] = as_can_def_default(model);
    return workload;
}

Workload spray_workload(const Machine *machine, double rate) {
    Workload workload = one_can(machine, AS_MODEL_SPRAY);
    workload.cans[0].rate = rate;
    workload.settling_frames = SPRAY_SETTLING_FRAMES;
    workload.timed_frames = machine->backend == AS_BACKEND_CUDA ? 100 : 30;
    workload.efficiency = DEFAULT_EFFICIENCY;
    return workload;
}

Workload classic_workload(const Machine *machine, double particles) {
    Workload workload = one_can(machine, AS_MODEL_CLASSIC);
    workload.def.paper.normal = (AsVector){0, 1, 0};
    workload.def.paper.width = workload.def.paper.height = 200;
    AsCanDef *can = &workload.cans[0];
    can->position = (AsVector){-25, 40, 0};
    can->velocity = (AsVector){125, 10, 0};
    can->radius = 25;
    can->stop_s = 0.05;
    can->rate = particles / can->stop_s;
    workload.camera = (AsCamera){{0, 42, 85}, {0, 42, 0}, 45};
    workload.settling_frames = 6;
    workload.timed_frames = 60;
    return workload;
}

Workload scene_workload(const Machine *machine, const AsScene *scene) {
    Workload workload = spray_workload(machine, 0);
    workload.def = scene->def;
    workload.def.backend = machine->backend;
    workload.def.memory = machine->memory;
    memcpy(workload.cans, scene->def.cans, (size_t)workload.def.can_count * sizeof(AsCanDef));
    workload.timed_frames = 200;
    workload.efficiency = 0;
    return workload;
}

Workload default_config_workload(const Machine *machine, AsScene **scene) {
    AsError error;
    *scene = as_scene_load(&(AsSceneSource){0}, &error);
    require(*scene != NULL, error.message);
    return scene_workload(machine, *scene);
}

static void check_ledger(const Workload *workload, AsLedger before, AsLedger after) {
    require(after.refused == 0, "no particle is refused");
    require(after.emitted == after.airborne + after.on_paper + after.on_parts + after.masked +
                                 after.missed + after.expired,
            "the ledger closes");
    if (workload->def.model == AS_MODEL_CLASSIC) {
        require(after.airborne == after.emitted, "every classic particle is still in the air");
    }
    if (workload->efficiency > 0) {
        const double landed =
            (double)(after.on_paper + after.on_parts - before.on_paper - before.on_parts);
        require_close(landed / (double)(after.emitted - before.emitted), workload->efficiency,
                      EFFICIENCY_TOLERANCE, "the transfer efficiency");
    }
}

Timing time_workload(const Workload *workload) {
    AsSimDef def = workload->def;
    def.cans = workload->cans;
    AsError error;
    const double start_s = now_s();
    AsSim *sim = as_sim_create(&def, &error);
    require(sim != NULL, error.message);
    const int shrink = workload->is_thumbnail ? 8 : 1;
    AsRenderer *renderer =
        as_renderer_create(sim, workload->width / shrink, workload->height / shrink, &error);
    require(renderer != NULL, error.message);
    AsCamera camera = workload->camera.fov_deg > 0
                          ? workload->camera
                          : as_camera_framing(&def, 40, (double)workload->width / workload->height);

    double frame_ms[MOST_TIMED_FRAMES];
    double first_frame_s = 0;
    AsLedger settled = {0};
    AsInfo before = {0};
    for (int frame = -workload->settling_frames; frame < workload->timed_frames; frame++) {
        camera.position.x += workload->camera_step;
        const double begin_s = now_s();
        require(workload->drawn ? as_renderer_step(renderer, &camera, &error)
                                : as_sim_step(sim, &error),
                error.message);
        require(!workload->draws_apart || as_renderer_draw(renderer, &camera, &error),
                error.message);
        const double end_s = now_s();
        first_frame_s = first_frame_s > 0 ? first_frame_s : end_s - start_s;
        if (frame >= 0) {
            frame_ms[frame] = 1e3 * (end_s - begin_s);
        } else {
            settled = as_sim_totals(sim).particles;
            before = as_sim_info(sim);
        }
    }

    Timing timing = summarize(frame_ms, workload->timed_frames);
    timing.first_frame_s = first_frame_s;
    timing.info = as_sim_info(sim);
    timing.ledger = as_sim_totals(sim).particles;
    timing.sub_steps_per_s = (double)(timing.info.sub_steps - before.sub_steps) /
                             (1e-3 * timing.median_ms * workload->timed_frames);
    timing.air_cell_updates =
        (double)(timing.info.air_cell_updates - before.air_cell_updates) / workload->timed_frames;
    for (int stage = 0; stage < AS_STAGES; stage++) {
        timing.stage_ms[stage] =
            1e3 * (timing.info.stage_s[stage] - before.stage_s[stage]) / workload->timed_frames;
    }
    check_ledger(workload, settled, timing.ledger);
    require(as_sim_hash(sim, &timing.hash, &error), error.message);
    as_renderer_destroy(renderer);
    as_sim_destroy(sim);
    return timing;
}

void report_stages(Report *report, const char *label, const Timing *timing) {
    for (AsStage stage = 0; stage < AS_STAGES; stage++) {
        char name[128];
        (void)snprintf(name, sizeof name, "%s, stage %s", label, as_stage_name(stage));
        report_figure(report, name, timing->stage_ms[stage], "ms", UNTARGETED);
    }
}

double highest_live_load(const Machine *machine, LoadTimer *time_load, double guess, double most,
                         Timing *timing) {
    double best = 0;
    double load = fmin(guess, most);
    for (int attempt = 0; attempt < 5; attempt++) {
        const Timing measured = time_load(machine, load);
        if (measured.p99_ms <= FRAME_MS && load > best) {
            best = load;
            *timing = measured;
            if (measured.p99_ms > 0.98 * FRAME_MS || load >= most) {
                break;
            }
        }
        load = fmin(0.99 * load * FRAME_MS / measured.p99_ms, most);
    }
    return best;
}

static void report_ratio(Report *report, const char *label, const char *name,
                         const Workload *workload, double base_ms, double at_most) {
    char full_name[128];
    (void)snprintf(full_name, sizeof full_name, "%s, frame time with %s", label, name);
    report_figure(report, full_name, time_workload(workload).median_ms / base_ms, "x",
                  (Target){AT_MOST, at_most});
}

void bench_scaling(const Machine *machine, const char *label, double rate, Report *report) {
    const Workload base = spray_workload(machine, rate);
    const double base_ms = time_workload(&base).median_ms;

    Workload cans = base;
    cans.def.can_count = 64;
    for (int i = 0; i < 64; i++) {
        const int row = i / 8;
        cans.cans[i] = base.cans[0];
        cans.cans[i].rate = rate / 64;
        cans.cans[i].position = (AsVector){0.08 * (i % 8 - 3.5), 0.08 * (row - 3.5), 0.25};
        cans.cans[i].color = (AsColor){(uint8_t)(i % 8 * 36), (uint8_t)(row * 36), 128};
    }
    report_ratio(report, label, "64 cans of 64 colours", &cans, base_ms,
                 machine->backend == AS_BACKEND_CPU ? 1.5 : 1.3);

    Workload spot = base;
    spot.cans[0].cone_deg = 10;
    spot.cans[0].position.z = 0.02;
    spot.efficiency = 0;
    report_ratio(report, label, "a 10 degree cone at 2 cm", &spot, base_ms, 1.3);

    Workload texels = base;
    texels.def.paper.resolution = 3239;
    report_ratio(report, label, "ten times the texels", &texels, base_ms, 1.2);

    Workload tenth = spray_workload(machine, rate / 10);
    const Timing small = time_workload(&tenth);
    report_ratio(report, label, "ten times the particles", &base, small.median_ms, 11);
    tenth.cans[0].max_particles = 10 * small.info.capacity;
    report_ratio(report, label, "ten times the pool", &tenth, small.median_ms, 1.2);
}
