// The benchmark's rows for the CPU back end.
#include "tests/bench/workload.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void report_processor(Report *report) {
    char line[256];
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && fgets(line, sizeof line, info)) {
        if (strncmp(line, "model name", strlen("model name")) == 0) {
            line[strcspn(line, "\n")] = '\0';
            report_hardware(report, "Processor", strchr(line, ':') + 2);
            break;
        }
    }
    if (info) {
        (void)fclose(info);
    }
}

static double copy_bandwidth(size_t bytes) {
    char *from = malloc(bytes);
    char *to = malloc(bytes);
    require(from && to, "memory for the copy");
    memset(from, 7, bytes);
    double times_ms[5];
    for (int i = 0; i < 5; i++) {
        const double begin_s = now_s();
        memcpy(to, from, bytes);
        times_ms[i] = 1e3 * (now_s() - begin_s);
        require(memcmp(to, from, bytes) == 0, "the copy is whole");
    }
    free(from);
    free(to);
    return 2.0 * (double)bytes / (1e-3 * summarize(times_ms, 5).median_ms);
}

static void bench_default(const Machine *machine, Report *report) {
    AsScene *scene = NULL;
    const Workload workload = default_config_workload(machine, &scene);
    const Timing timing = time_workload(&workload);
    as_scene_destroy(scene);
    report_hardware(report, "CPU back end", timing.info.device);
    report_figure(report, "CPU, default config, frame", timing.median_ms, "ms", UNTARGETED);
    report_stages(report, "CPU, default config", &timing);
    report_figure(report, "CPU, default config, start-up to the first frame", timing.first_frame_s,
                  "s", (Target){AT_MOST, 0.3});
}

static void bench_simd(const Machine *machine, Report *report) {
    Workload workload = spray_workload(machine, 4e6 * machine->scale);
    workload.def.threads = 1;
    const Timing simd = time_workload(&workload);
    if (simd.info.simd == AS_SIMD_PORTABLE) {
        return;
    }
    workload.def.simd = AS_SIMD_PORTABLE; // scalar in this program; see CMakeLists.txt
    const Timing scalar = time_workload(&workload);
    require(simd.hash == scalar.hash, "SIMD and scalar code give the same bits");
    report_figure(report, "CPU, one core, scalar C", scalar.sub_steps_per_s / 1e6, "M sub-steps/s",
                  UNTARGETED);
    report_figure(report, "CPU, one core, SIMD", simd.sub_steps_per_s / 1e6, "M sub-steps/s",
                  UNTARGETED);
    report_stages(report, "CPU, one core, SIMD", &simd);
    report_figure(report, "CPU, SIMD against scalar C", scalar.median_ms / simd.median_ms, "x",
                  simd.info.simd == AS_SIMD_AVX512 ? (Target){AT_LEAST, 5} : UNTARGETED);
}

static void bench_threads(const Machine *machine, Report *report) {
    Workload workload = spray_workload(machine, 1e7 * machine->scale);
    workload.def.threads = 1;
    const Timing alone = time_workload(&workload);
    for (int threads = 2; threads <= omp_get_max_threads(); threads *= 2) {
        workload.def.threads = threads;
        const Timing shared = time_workload(&workload);
        require(shared.hash == alone.hash, "every thread count gives the same bits");
        char name[64];
        (void)snprintf(name, sizeof name, "CPU, %d threads against one", threads);
        const Target target = {threads == 2 || threads == 16 ? AT_LEAST : NO_TARGET,
                               threads == 2 ? 1.8 : 11};
        report_figure(report, name, alone.median_ms / shared.median_ms, "x", target);
    }
}

void bench_cpu(const Machine *machine, const char *only, Report *report) {
    report_processor(report);
    if (is_chosen(only, "default")) {
        report_figure(report, "CPU, copy bandwidth of one core",
                      copy_bandwidth((size_t)(5e8 * machine->scale)) / 1e9, "GB/s", UNTARGETED);
        bench_default(machine, report);
    }
    if (is_chosen(only, "simd")) {
        bench_simd(machine, report);
    }
    if (is_chosen(only, "threads")) {
        bench_threads(machine, report);
    }
    if (is_chosen(only, "parts")) {
        bench_parts_on_cpu(machine, report);
    }
    if (is_chosen(only, "drips")) {
        bench_drips(machine, report);
    }
    if (is_chosen(only, "air")) {
        bench_air(machine, report);
    }
    if (only && is_chosen(only, "plans")) {
        bench_plans(machine, report);
    }
    if (only && is_chosen(only, "hour")) {
        bench_hour_of_air(machine, report);
    }
    if (is_chosen(only, "scaling")) {
        bench_scaling(machine, "CPU", 2e6 * omp_get_max_threads() * machine->scale, report);
    }
}
