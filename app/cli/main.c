#include "app/cli/completion.h"
#include "app/cli/interrupt.h"
#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/cli/studies.h"
#include "app/cli/summary.h"
#include "app/run/studies/planning.h"
#include "app/window/window_loop.h"
#include "sim/base/error.h"
#include "sim/scene/config_writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_BAD_INPUT 2
#define EXIT_PLAN_FAILS 3
#define EXIT_SIGNAL_BASE 128

static int report(const AsError *error) {
    (void)fprintf(stderr, "aerosol_sim: %s\n", error->message);
    return error->status == AS_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

static int status_when_done(void) {
    return interrupt_signal() ? EXIT_SIGNAL_BASE + interrupt_signal() : EXIT_SUCCESS;
}

// One output that fails does not cost the others.
static int write_results(AsRun *run, int status) {
    AsError error;
    run->was_interrupted = interrupt_signal() != 0;
    while (!as_run_write_outputs(run, &error)) {
        status = report(&error);
    }
    messages_print_warnings(&run->result.warnings, run->warnings.count);
    write_summary(&run->result, outputs_use_stdout(&run->outputs) ? stderr : stdout);
    const bool plan_fails = run->result.plan && !run->result.plan_check.is_good;
    return status == EXIT_SUCCESS && plan_fails ? EXIT_PLAN_FAILS : status;
}

static bool watch_run(void *context, AsRun *run) {
    Progress *progress = context;
    if (progress->is_watched) {
        progress_show_run(progress, run);
    }
    return interrupt_signal() == 0;
}

static int run_to_end(const Options *options, const StudioDef *studio, AsRun *run) {
    const AsMemory first_memory = as_sim_info(run->sim).memory;
    progress_tell_backend(run);
    messages_print_warnings(&run->warnings, run->scene->warnings.count);
    AsError error;
    Progress progress = progress_start();
    bool lost_take = false;
    const bool ok = options->window ? window_loop(run, studio, &lost_take, &error)
                                    : as_run_to_end(run, watch_run, &progress, &error);
    progress_clear(&progress);
    if (as_sim_info(run->sim).memory != first_memory) { // managed memory ran out on the way
        progress_tell_backend(run);
    }
    return ok ? write_results(run, lost_take ? EXIT_FAILURE : status_when_done()) : report(&error);
}

static void tell_of_replay(void *context, const char *folder) {
    (void)fprintf(stderr,
                  "aerosol_sim: replaying %s, as its saved painting is missing or out of date\n",
                  folder);
    *(Progress *)context = progress_start();
}

static bool restore(OpenedTake *opened, AsRun *run, AsError *error) {
    Progress progress = {0};
    const bool ok = opened_take_restore(opened, run,
                                        (ReplayWatch){tell_of_replay, watch_run, &progress}, error);
    progress_clear(&progress);
    return ok;
}

// `opened` may be NULL, and so may `plan`, which the run is to check.
static int run_scene(const Options *options, const AsScene *scene, OpenedTake *opened,
                     const AsPlanning *plan) {
    const StudioDef studio = {scene_watch_start(scene), options->record, opened, interrupt_signal};
    Outputs asked = options->outputs;
    asked.take_folder = opened ? opened->folder : options->record;
    asked.take_flag = opened ? "open" : "record";
    AsError error;
    if ((options->record && !recording_prepare_folder(options->record, scene, &error)) ||
        (asked.take_folder && !outputs_check(&asked, scene, &error))) {
        return report(&error);
    }
    interrupt_install();
    AsOutput outputs[MAX_OUTPUT_KINDS];
    AsRunDef def = {options->frames,
                    outputs,
                    0,
                    options->outputs.every,
                    options->window || options->draw,
                    asked.cut.skips_pauses,
                    asked.cut.length_s};
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) {
        outputs[def.output_count] =
            (AsOutput){output_kinds[kind].name, options->outputs.files[kind]};
        def.output_count += options->outputs.files[kind] != NULL;
    }
    AsRun *run = plan ? as_planning_check(plan, &def, &error) : as_run_create(scene, &def, &error);
    if (run) {
        run->outputs.take_folder = asked.take_folder;
        run->outputs.take_flag = asked.take_flag;
    }
    const bool is_ready = run && (!opened || restore(opened, run, &error));
    const int status = is_ready ? run_to_end(options, &studio, run) : report(&error);
    as_run_destroy(run);
    return is_ready || !interrupt_signal() ? status : status_when_done();
}

static int plan_and_check(const Options *options, const AsSceneSource *source) {
    AsError error;
    AsPlanning *plan = planning_run(source, options->can, &options->outputs, &error);
    if (!plan) {
        return report(&error);
    }
    messages_print_warnings(&plan->checking->warnings, 0);
    const int status = run_scene(options, plan->checking, NULL, plan);
    planning_tell_use(plan, outputs_use_stdout(&options->outputs) ? stderr : stdout);
    as_planning_destroy(plan);
    return status;
}

static int use_scene(const Options *options, const char *config, OpenedTake *opened) {
    Progress progress = {0};
    const AsSceneSource source = {.file = config,
                                  .overrides = (const char *const *)options->overrides,
                                  .override_count = options->override_count,
                                  .progress = {progress_report_task, &progress, NULL}};
    AsError error;
    if (options->command == COMMAND_SWEEP || options->command == COMMAND_CALIBRATE) {
        return study_print(options, source, &error) ? status_when_done() : report(&error);
    }
    if (options->command == COMMAND_PLAN) {
        return plan_and_check(options, &source);
    }
    AsScene *scene =
        opened ? opened_take_load_scene(opened, source, &error) : as_scene_load(&source, &error);
    if (!scene) {
        return report(&error);
    }
    messages_print_warnings(&scene->warnings, 0);
    int status = EXIT_SUCCESS;
    if (options->command == COMMAND_PRINT_CONFIG) {
        config_write(scene, NAMES_ABSOLUTE, stdout);
    } else {
        status = run_scene(options, scene, opened, NULL);
    }
    as_scene_destroy(scene);
    return status;
}

static int use_take(const Options *options) {
    OpenedTake take = {0};
    AsError error;
    const bool paints_on = options->window && options->command == COMMAND_RUN;
    int status = EXIT_SUCCESS;
    if (!opened_take_find(&take, options->open, &error) ||
        (paints_on && !opened_take_lock(&take, &error))) {
        status = report(&error);
    } else if (!paints_on && outputs_file(&options->outputs, "video")) { // which is of all of it
        char config[PATH_MAX];
        opened_take_name_config(&take, 1, config);
        status = use_scene(options, config, NULL);
    } else {
        status = use_scene(options, NULL, &take);
    }
    opened_take_free(&take);
    return status;
}

static int obey(const Options *options) {
    switch (options->command) {
    case COMMAND_HELP:
        options_write_help(stdout);
        return EXIT_SUCCESS;
    case COMMAND_VERSION:
        (void)printf("aerosol_sim %s\n", as_version());
        return EXIT_SUCCESS;
    case COMMAND_LIST_SETTINGS:
        config_write_reference(stdout);
        return EXIT_SUCCESS;
    case COMMAND_COMPLETION:
        completion_write(stdout);
        return EXIT_SUCCESS;
    default:
        return options->open ? use_take(options) : use_scene(options, options->config, NULL);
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
