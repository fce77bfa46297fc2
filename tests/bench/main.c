// aerosol_bench: checks results, then times the product beside its baselines.
#include "tests/bench/workload.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: aerosol_bench [--backend cuda|cpu] [--only GROUP,...] [--scale X] [--json FILE]\n"
    "                     [--thumbnails]\n"
    "  --backend  one back end; by default the GPU, if there is one, and then the CPU\n"
    "  --only     GPU: default steady spray update classic counts curve parts drips air "
    "tutorial scaling\n"
    "             CPU: default simd threads parts drips air scaling\n"
    "             and on either, only if it is named: hour plans\n"
    "  --scale    of the loads, from 0.001 to 1; 1 needs 80 GB on a GPU, so 0.1 needs 8\n"
    "  --thumbnails  draws small pictures, for a quick run of the checks\n";

typedef struct Options {
    const char *backend, *only, *json;
    double scale;
    bool thumbnails;
} Options;

static bool read_options(int argc, char **argv, Options *options) {
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'}, {"only", required_argument, NULL, 'o'},
        {"scale", required_argument, NULL, 's'},   {"json", required_argument, NULL, 'j'},
        {"thumbnails", no_argument, NULL, 't'},    {0}};
    *options = (Options){.backend = "", .scale = 1};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (letter) {
        case 'b':
            options->backend = optarg;
            break;
        case 'o':
            options->only = optarg;
            break;
        case 's':
            options->scale = strtod(optarg, NULL);
            break;
        case 'j':
            options->json = optarg;
            break;
        case 't':
            options->thumbnails = true;
            break;
        default:
            return false;
        }
    }
    const char *backend = options->backend;
    return optind == argc && options->scale >= 0.001 && options->scale <= 1 &&
           (!*backend || strcmp(backend, "cuda") == 0 || strcmp(backend, "cpu") == 0);
}

static bool has_gpu(AsError *error) {
    AsSimDef def = as_sim_def_default(AS_MODEL_SPRAY);
    def.backend = AS_BACKEND_CUDA;
    def.memory = AS_MEMORY_DEVICE;
    AsSim *sim = as_sim_create(&def, error);
    const bool found = sim != NULL;
    as_sim_destroy(sim);
    return found;
}

int main(int argc, char **argv) {
    Options options;
    if (!read_options(argc, argv, &options)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    Report report = report_create();
    AsError error;
    if (strcmp(options.backend, "cpu") == 0) {
        report_hardware(&report, "GPU", "not asked for");
    } else if (has_gpu(&error)) {
#if AEROSOL_HAS_CUDA
        bench_gpu(&(Machine){AS_BACKEND_CUDA, AS_MEMORY_DEVICE, options.scale, options.thumbnails},
                  options.only, &report);
#endif
    } else {
        require(!*options.backend, error.message);
        report_hardware(&report, "GPU", "none, so its rows are skipped");
    }
    if (strcmp(options.backend, "cuda") != 0) {
        bench_cpu(&(Machine){AS_BACKEND_CPU, AS_MEMORY_DEVICE, options.scale, options.thumbnails},
                  options.only, &report);
    }
    report_print(&report);
    require(!options.json || report_write_json(&report, options.json), "writing the JSON");
    report_destroy(&report);
    return 0;
}
