// The benchmark's rows for solved air.
#include "sim/air/views.h"
#include "sim/base/vector.h"
#include "sim/device/memory.h"
#include "tests/bench/workload.h"
#include "tests/support/meshes.h"

// The floats that a step's two passes must read and write for a cell, at the least.
#define BYTES_PER_CELL_STEP (sizeof(float) * (7 + 1 + 10 + 3))

static bool is_gpu(const Machine *machine) {
    return machine->backend == AS_BACKEND_CUDA;
}

static void report_air(Report *report, const Machine *machine, const char *what, double value,
                       const char *unit, Target target) {
    char name[128];
    (void)snprintf(name, sizeof name, "%s, solved air, %s", is_gpu(machine) ? "GPU" : "CPU", what);
    report_figure(report, name, value, unit, target);
}

// As in tests/data/air_cases.csv, with the paper for its floor.
static AsPartDef pocket_part(void) {
    static const double profile[][2] = {{0.04, -0.03}, {0.04, 0.05}, {0.5, 0.05}};
    Soup soup = {0};
    soup_add_lathed(&soup, profile, 3, 64);
    AsPartDef part = soup_part(&soup);
    soup_discard(&soup);
    part.cell_size = 0.01;
    return part;
}

static Workload pocket_workload(const Machine *machine, const AsPartDef *pocket, double rate) {
    Workload workload = spray_workload(machine, rate);
    workload.def.parts = pocket;
    workload.def.part_count = 1;
    workload.def.paper.center.z = -0.03;
    workload.def.paper.resolution = 64;
    workload.def.gravity = (AsVector){0};
    workload.cans[0].evaporation = 0;
    workload.efficiency = 0;
    workload.drawn = false;
    return workload;
}

static void check_pocket(AsLedger before, AsLedger after) {
    const double emitted = (double)(after.emitted - before.emitted);
    require_close((double)(after.on_paper - before.on_paper) / emitted, 0.125, 0.035 + 0.08,
                  "the floor's share");
    require_close((double)(after.on_parts - before.on_parts) / emitted, 0.375, 0.005 + 0.08,
                  "the sides' share");
}

static void bench_pocket(const Machine *machine, const AsPartDef *pocket, Report *report) {
    Workload workload = pocket_workload(machine, pocket, 2e4);
    workload.cans[0].stop_s = 1;
    workload.settling_frames = 0;
    workload.timed_frames = 2 * AS_FRAMES_PER_SECOND;
    const double start_s = now_s();
    check_pocket((AsLedger){0}, time_workload(&workload).ledger);
    report_air(report, machine, "the pocket from mesh to result", now_s() - start_s, "s",
               UNTARGETED);
}

static double copy_bandwidth_of(const Machine *machine) {
    const AsSimDef def = spray_workload(machine, 0).def;
    const size_t bytes = (size_t)(5e8 * machine->scale);
    AsDevice device = {0};
    AsBuffer from = {0}, to = {0};
    AsError error;
    require(as_device_open(&device, &def, &error) &&
                as_buffer_create(&device, &from, AS_BUFFER_RESIDENT, bytes, &error) &&
                as_buffer_create(&device, &to, AS_BUFFER_RESIDENT, bytes, &error) &&
                as_buffer_zero(&device, &from, bytes, &error),
            error.message);
    double best_s = INFINITY;
    for (int round = 0; round < 4; round++) {
        const double start_s = now_s();
        require(as_buffer_copy(&device, &to, 0, &from, 0, bytes, &error) &&
                    as_device_wait(&device, &error),
                error.message);
        best_s = fmin(best_s, now_s() - start_s);
    }
    as_buffer_destroy(&device, &from);
    as_buffer_destroy(&device, &to);
    as_device_close(&device);
    return 2 * (double)bytes / best_s;
}

// Still cans, after their first frame and before they sleep, do nothing but steps.
static double cell_steps_per_s(const Machine *machine, const AsPartDef *pocket, int cans) {
    Workload workload = pocket_workload(machine, pocket, 100);
    workload.def.threads = 1; // as the copy has
    workload.def.can_count = cans;
    for (int i = 1; i < cans; i++) {
        workload.cans[i] = workload.cans[0];
        workload.cans[i].position.x = i;
    }
    workload.settling_frames = 1;
    workload.timed_frames = is_gpu(machine) ? 15 : 3;
    const Timing timing = time_workload(&workload);
    const double inner = pow((AS_BOX_SIDE - 2.0) / AS_BOX_SIDE, 3);
    return inner * timing.air_cell_updates / (1e-3 * timing.stage_ms[AS_STAGE_AIR]);
}

static void bench_steps(const Machine *machine, const AsPartDef *pocket, Report *report) {
    const double one = cell_steps_per_s(machine, pocket, 1);
    const double many = cell_steps_per_s(machine, pocket, (int)ceil(64 * machine->scale));
    const double percent = 100 * BYTES_PER_CELL_STEP / copy_bandwidth_of(machine);
    report_air(report, machine, "steps with one can", one, "cells/s", UNTARGETED);
    report_air(report, machine, "steps with 64 cans", many, "cells/s", UNTARGETED);
    report_air(report, machine, "share of a copy's bandwidth with one can", percent * one, "%",
               UNTARGETED);
    report_air(report, machine, "share of a copy's bandwidth with 64 cans", percent * many, "%",
               UNTARGETED);
}

// All seven seconds in which its cans spray.
static void bench_vase(const Machine *machine, Report *report) {
    AsError error;
    AsScene *scene = as_scene_load(&(AsSceneSource){.file = "assets/vase.ini"}, &error);
    require(scene != NULL, error.message);
    Workload workload = scene_workload(machine, scene);
    workload.settling_frames = 2;
    workload.timed_frames = (int)ceil(418 * machine->scale);
    if (is_gpu(machine)) {
        workload.cans[0].rate = workload.cans[1].rate = 1.5e8 * machine->scale;
    } else {
        workload.def.threads = 2;
        workload.width = 1280;
        workload.height = 720;
    }
    const Timing timing = time_workload(&workload);
    require(timing.info.air_model == AS_AIR_SOLVED && timing.ledger.on_parts > 0,
            "the vase is painted in solved air");
    if (is_gpu(machine)) {
        report_air(report, machine, "the vase at 1.5e8 parcels/s, 99th percentile", timing.p99_ms,
                   "ms", (Target){AT_MOST, FRAME_MS});
    } else {
        report_air(report, machine, "the vase at 720p on 2 threads", timing.median_ms, "ms",
                   (Target){AT_MOST, 2 * FRAME_MS});
    }
    report_stages(report, is_gpu(machine) ? "GPU, the vase" : "CPU, the vase", &timing);
    as_scene_destroy(scene);
}

void bench_air(const Machine *machine, Report *report) {
    AsPartDef pocket = pocket_part();
    bench_pocket(machine, &pocket, report);
    bench_steps(machine, &pocket, report);
    bench_vase(machine, report);
    mesh_discard(&pocket);
}

static void spray_from(AsSim *sim, AsPathRow row) {
    AsError error;
    row.time_s = (double)(as_sim_info(sim).frame + 1) / AS_FRAMES_PER_SECOND;
    require(as_sim_steer(sim, 0, &row, 1, &error) && as_sim_step(sim, &error), error.message);
}

// A can is waved over the pocket, in and out of it, and then held still. It must paint as a fresh
// one.
void bench_hour_of_air(const Machine *machine, Report *report) {
    AsPartDef pocket = pocket_part();
    Workload workload = pocket_workload(machine, &pocket, 3000);
    workload.cans[0].steered = true;
    workload.def.cans = workload.cans;
    AsError error;
    AsSim *sim = as_sim_create(&workload.def, &error);
    require(sim != NULL, error.message);
    double fastest = 0;
    for (int frame = 0; frame < 3600 * AS_FRAMES_PER_SECOND * machine->scale; frame++) {
        const double t = (double)frame / AS_FRAMES_PER_SECOND;
        const AsPathRow row = {0,
                               {0.1 * sin(7 * t), 0.1 * sin(4.3 * t), 0.23 + 0.17 * sin(1.7 * t)},
                               {sin(5.1 * t), sin(2.9 * t), -0.7},
                               true};
        spray_from(sim, row);
        if (frame % AS_FRAMES_PER_SECOND == 0) {
            AsVector air;
            require(as_sim_read_air(sim, &(AsVector){0, 0, 0}, 1, &air, &error), error.message);
            require(as_vector_length(air) < workload.cans[0].speed,
                    "the air is slower than the nozzle");
            fastest = fmax(fastest, as_vector_length(air));
        }
    }
    AsLedger before = {0};
    for (int frame = 0; frame < 5 * AS_FRAMES_PER_SECOND; frame++) {
        before = frame == 2 * AS_FRAMES_PER_SECOND ? as_sim_totals(sim).particles : before;
        spray_from(sim,
                   (AsPathRow){0, workload.cans[0].position, workload.cans[0].direction, true});
    }
    check_pocket(before, as_sim_totals(sim).particles);
    report_air(report, machine, "fastest in the pocket in an hour times the scale", fastest, "m/s",
               UNTARGETED);
    as_sim_destroy(sim);
    mesh_discard(&pocket);
}
