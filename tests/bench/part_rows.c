// The benchmark's rows for 3D parts: a bumpy ball 40 cm across, before the paper.
#include "tests/bench/workload.h"
#include "tests/support/meshes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static AsPartDef ball_of(double triangles) {
    return mesh_sphere((AsVector){0, 0, 0.25}, 0.2, 0.05, (int)ceil(sqrt(triangles / 12)));
}

static Workload part_workload(const Machine *machine, const AsPartDef *part, double rate) {
    Workload workload = spray_workload(machine, rate);
    workload.def.parts = part;
    workload.def.part_count = 1;
    workload.cans[0].position.z = 0.7;
    workload.camera = (AsCamera){{0.7, 0.35, 1.2}, {0, 0, 0.3}, 40};
    workload.efficiency = 0;
    return workload;
}

// What the CPU back end finds in a short burst, for timed runs to agree with.
static double efficiency_on(const AsPartDef *part) {
    Workload burst =
        part_workload(&(Machine){AS_BACKEND_CPU, AS_MEMORY_DEVICE, 1, true}, part, 1e6);
    burst.cans[0].stop_s = 0.05;
    burst.timed_frames = 1;
    burst.drawn = false;
    const AsLedger ledger = time_workload(&burst).ledger;
    require(ledger.on_parts > ledger.emitted / 2, "the part catches most of the paint");
    return (double)(ledger.on_parts + ledger.on_paper) / (double)ledger.emitted;
}

// About its own middle. The bumps then pass under the gun, so the efficiency is a little different.
static void set_spinning(Workload *workload, AsPartDef *ball) {
    ball->pivot = (AsVector){0, 0, 0.25};
    ball->spin_rpm = 30;
    workload->efficiency = efficiency_on(ball);
    workload->camera_step = 0;
}

static void write_stl(const AsPartDef *mesh, FILE *file) {
    const uint32_t header[21] = {[20] = (uint32_t)mesh->triangle_count};
    bool written = fwrite(header, sizeof header, 1, file) == 1;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        float facet[13] = {0}; // a normal, three corners, and two spare bytes
        for (size_t k = 0; k < 9; k++) {
            facet[3 + k] = mesh->vertices[3 * (size_t)mesh->triangles[3 * i + k / 3] + k % 3];
        }
        written = written && fwrite(facet, 50, 1, file) == 1;
    }
    require(fclose(file) == 0 && written, "writing the mesh");
}

static void bench_loading(const Machine *machine, Report *report) {
    AsPartDef ball = ball_of(1e6 * machine->scale);
    char name[] = P_tmpdir "/aerosol_bench_XXXXXX.stl";
    FILE *file = fdopen(mkstemps(name, strlen(".stl")), "wb");
    require(file != NULL, "a temporary file");
    write_stl(&ball, file);
    char config[128];
    const int size = snprintf(config, sizeof config, "[part.ball]\nmesh = %s\n", name);

    AsError error;
    const double start_s = now_s();
    AsScene *scene = as_scene_load(
        &(AsSceneSource){.file = "ball.ini", .bytes = config, .size = (size_t)size}, &error);
    const double reading_s = now_s() - start_s;
    (void)unlink(name);
    require(scene != NULL, error.message);
    require(scene->def.parts[0].triangle_count == ball.triangle_count, "every triangle is read");
    Workload workload = part_workload(machine, scene->def.parts, 1e5);
    workload.def.threads = 2;
    workload.settling_frames = 0;
    workload.timed_frames = 1;
    report_figure(report, "Part of a million triangles, from STL to the first frame on 2 threads",
                  reading_s + time_workload(&workload).first_frame_s, "s", (Target){AT_MOST, 10});
    as_scene_destroy(scene);
    mesh_discard(&ball);
}

static void add_to_soup(Soup *soup, const AsPartDef *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        AsVector corners[3];
        for (size_t k = 0; k < 3; k++) {
            const float *at = mesh->vertices + 3 * (size_t)mesh->triangles[3 * i + k];
            corners[k] = (AsVector){at[0], at[1], at[2]};
        }
        soup_add_triangle(soup, corners[0], corners[1], corners[2]);
    }
}

static Timing time_parts(const Machine *machine, const AsPartDef *parts, int count, double rate) {
    Workload workload = part_workload(machine, parts, rate);
    workload.def.part_count = count;
    workload.cans[0].position.z = 0.35;
    workload.drawn = false;
    return time_workload(&workload);
}

// Spheres 3 cm across, in a square before the paper.
static void bench_many_parts(const Machine *machine, double rate, Report *report) {
    AsPartDef spheres[AS_MAX_PARTS];
    Soup soup = {0};
    for (int i = 0; i < AS_MAX_PARTS; i++) {
        const int row = i / 8;
        spheres[i] =
            mesh_sphere((AsVector){0.04 * (i % 8 - 3.5), 0.04 * (row - 3.5), 0.1}, 0.015, 0, 6);
        add_to_soup(&soup, &spheres[i]);
    }
    AsPartDef whole = soup_part(&soup);
    const Timing many = time_parts(machine, spheres, AS_MAX_PARTS, rate);
    const Timing one = time_parts(machine, &whole, 1, rate);
    require(one.ledger.on_parts > one.ledger.emitted / 8, "the spheres catch paint");
    require_close((double)many.ledger.on_parts / (double)many.ledger.emitted,
                  (double)one.ledger.on_parts / (double)one.ledger.emitted, EFFICIENCY_TOLERANCE,
                  "the share of paint on 64 parts");
    report_figure(report, "64 parts against the same triangles as one",
                  many.median_ms / one.median_ms, "x", (Target){AT_MOST, 1.5});
    for (int i = 0; i < AS_MAX_PARTS; i++) {
        mesh_discard(&spheres[i]);
    }
    mesh_discard(&whole);
    soup_discard(&soup);
}

void bench_parts_on_cpu(const Machine *machine, Report *report) {
    bench_loading(machine, report);
    bench_many_parts(machine, 1e6 * machine->scale, report);
    AsPartDef ball = ball_of(5e4 * machine->scale);
    Workload workload = part_workload(machine, &ball, as_can_def_default(AS_MODEL_SPRAY).rate);
    workload.def.threads = 2;
    workload.width = 1280;
    workload.height = 720;
    workload.timed_frames = 120;
    workload.efficiency = efficiency_on(&ball);
    report_figure(report, "Part of 50,000 triangles, frame at 720p on 2 threads",
                  time_workload(&workload).median_ms, "ms", (Target){AT_MOST, FRAME_MS});
    workload.camera_step = 0.001;
    report_figure(report, "Part of 50,000 triangles, that frame with the camera moving",
                  time_workload(&workload).median_ms, "ms", UNTARGETED);
    set_spinning(&workload, &ball);
    workload.timed_frames = 20;
    report_figure(report, "Part of 50,000 triangles, that frame with the part on a turntable",
                  time_workload(&workload).median_ms, "ms", UNTARGETED);
    mesh_discard(&ball);
}

static Timing time_large_part(const Machine *machine, double rate, double camera_step) {
    AsPartDef ball = ball_of(1e6);
    Workload workload = part_workload(machine, &ball, rate);
    workload.efficiency = efficiency_on(&ball);
    workload.camera_step = camera_step;
    const Timing timing = time_workload(&workload);
    mesh_discard(&ball);
    return timing;
}

static Timing time_part(const Machine *machine, double rate) {
    return time_large_part(machine, rate, 0);
}

void bench_parts_on_gpu(const Machine *machine, Report *report) {
    Timing timing = {0};
    const double rate =
        highest_live_load(machine, time_part, 2e8 * machine->scale, 1e9 * machine->scale, &timing);
    report_figure(report, "Part of a million triangles, spray at 60 fps", rate, "parcels/s",
                  (Target){AT_LEAST, 2e8});
    report_figure(report,
                  "Part of a million triangles, frame at 2e8 parcels/s times the scale, with the "
                  "camera moving",
                  time_large_part(machine, 2e8 * machine->scale, 0.001).median_ms, "ms",
                  UNTARGETED);
    AsPartDef ball = ball_of(5e4 * machine->scale);
    Workload workload = part_workload(machine, &ball, 2e7 * machine->scale);
    set_spinning(&workload, &ball);
    report_figure(report,
                  "Part of 50,000 triangles on a turntable, frame at 2e7 parcels/s times the scale",
                  time_workload(&workload).median_ms, "ms", UNTARGETED);
    mesh_discard(&ball);
}
