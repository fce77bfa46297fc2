#include "app/cli/headless_loop.h"
#include "app/cli/interrupt.h"
#include "app/cli/options.h"
#include "app/cli/summary.h"
#include "app/cli/sweep.h"
#include "app/window/window_loop.h"
#include "sim/base/error.h"
#include "sim/scene/config_writer.h"
#include "sim/study/calibrate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_BAD_INPUT 2
#define EXIT_SIGNAL_BASE 128

static int report(const AsError *error) {
    (void)fprintf(stderr, "aerosol_sim: %s\n", error->message);
    return error->status == AS_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

static int status_when_done(void) {
    return interrupt_signal() ? EXIT_SIGNAL_BASE + interrupt_signal() : EXIT_SUCCESS;
}

// The statistics and the report come last, as they say whether another output has failed.
static bool describes_the_run(OutputKind kind) {
    return kind == OUTPUT_STATS || kind == OUTPUT_REPORT;
}

// One output that fails does not cost the others.
static int write_results(const Outputs *outputs, Run *run) {
    AsError error;
    int status = status_when_done();
    if (run->lost_recording) {
        status = EXIT_FAILURE;
    }
    if (!run_measure(run, &error)) {
        status = report(&error);
    }
    for (int last = 0; last < 2; last++) {
        for (OutputKind kind = 0; kind < OUTPUT_KINDS; kind++) {
            if (describes_the_run(kind) == last && !outputs_write(outputs, kind, run, &error)) {
                status = report(&error);
                run->lost_output = true;
            }
        }
    }
    run_print_new_warnings(run);
    write_summary(run, outputs_use_stdout(outputs) ? stderr : stdout);
    return status;
}

static int run_to_end(const Options *options, const SceneWatch *watch, Run *run) {
    const AsMemory first_memory = as_sim_info(run->sim).memory;
    run_print_backend(run);
    run_print_new_warnings(run);
    AsError error;
    const StudioDef studio = {*watch, &options->outputs, options->record};
    const bool ok = options->window ? window_loop(run, &studio, &error)
                                    : headless_loop(run, options->draw, &error);
    if (as_sim_info(run->sim).memory != first_memory) { // managed memory ran out on the way
        run_print_backend(run);
    }
    return ok ? write_results(&options->outputs, run) : report(&error);
}

static int run_scene(const Options *options, const SceneSource *source, const Scene *scene) {
    const SceneWatch watch = scene_watch_start(source, scene);
    AsError error;
    if ((options->record && !recording_prepare_folder(options->record, scene, &error)) ||
        !outputs_check(&options->outputs, scene, &error)) {
        return report(&error);
    }
    interrupt_install();
    Streams streams;
    const RunDef def = {
        .frame_limit = options->frames,
        .until_finished = options->headless && options->frames == RUN_NO_FRAME_LIMIT,
        .needs_renderer =
            options->window || options->draw || outputs_need_renderer(&options->outputs),
        .streams = &streams,
    };
    const bool is_open = outputs_open_streams(&options->outputs, &streams, &error);
    Run *run = is_open ? run_create(scene, def, &error) : NULL;
    const int status = run ? run_to_end(options, &watch, run) : report(&error);
    run_destroy(run);
    streams_discard(&streams);
    return status;
}

static int use_scene(const Options *options) {
    const SceneSource source = {.file = options->config,
                                .overrides = (const char *const *)options->overrides,
                                .override_count = options->override_count};
    AsError error;
    if (options->command == COMMAND_SWEEP) {
        const SweepDef def = {&options->sweep, &source, options->frames, &options->outputs};
        return sweep_run(&def, stdout, &error) ? status_when_done() : report(&error);
    }
    Scene *scene = scene_load(&source, &error);
    if (!scene) {
        return report(&error);
    }
    warnings_print(&scene->warnings, 0);
    int status = EXIT_SUCCESS;
    if (options->command == COMMAND_PRINT_CONFIG) {
        config_write(scene, NAMES_ABSOLUTE, stdout);
    } else if (options->command == COMMAND_CALIBRATE) {
        const bool ok = calibrate(scene, options->can, options->measurements, stdout, &error);
        status = ok ? EXIT_SUCCESS : report(&error);
    } else {
        status = run_scene(options, &source, scene);
    }
    scene_destroy(scene);
    return status;
}

static int obey(const Options *options) {
    switch (options->command) {
    case COMMAND_HELP:
        options_write_help(stdout);
        return EXIT_SUCCESS;
    case COMMAND_VERSION:
        (void)printf("aerosol_sim " AEROSOL_VERSION " (%s)\n",
                     AEROSOL_HAS_CUDA ? "CUDA and CPU" : "CPU only");
        return EXIT_SUCCESS;
    case COMMAND_LIST_SETTINGS:
        config_write_reference(stdout);
        return EXIT_SUCCESS;
    default:
        return use_scene(options);
    }
}

int main(int argc, char **argv) {
    Options options;
    AsError error;
    const int status =
        options_parse(argc, argv, &options, &error) ? obey(&options) : report(&error);
    options_free(&options);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        as_fail(&error, AS_FAILED, "cannot write to standard output: %s", strerror(errno));
        return report(&error);
    }
    return status;
}
