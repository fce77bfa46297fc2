#include "app/cli/studies.h"

#include "app/cli/interrupt.h"
#include "app/cli/progress.h"
#include "app/run/studies/sweep.h"
#include "sim/base/error.h"

#include <errno.h>
#include <string.h>

typedef struct Printer {
    Progress progress;
    bool prints_header; // only a sweep's first slice does, so that the slices can be joined
    int write_errno;    // 0 while standard output takes it all
} Printer;

static void show_progress(void *context, const char *task, double done) {
    progress_report_task(&((Printer *)context)->progress, task, done);
}

static bool must_stop(void *context) {
    return interrupt_signal() != 0 || ((Printer *)context)->write_errno != 0;
}

static void print(void *context, AsSaying saying, const char *text) {
    Printer *printer = context;
    progress_clear(&printer->progress);
    const bool is_output =
        saying == AS_SAYING_TEXT || (saying == AS_SAYING_HEADER && printer->prints_header);
    if (is_output && (fputs(text, stdout) == EOF || fflush(stdout) != 0)) {
        printer->write_errno = errno;
    } else if (saying == AS_SAYING_WARNING || saying == AS_SAYING_NOTE) {
        (void)fprintf(stderr, "aerosol_sim: %s%s\n",
                      saying == AS_SAYING_NOTE ? "" : "warning: ", text);
    }
}

bool study_print(const Options *options, AsSceneSource source, AsError *error) {
    Printer printer = {.prints_header = options->sweep.slice <= 1};
    source.progress = (AsTaskProgress){show_progress, &printer, must_stop};
    const AsListener listener = {print, &printer};
    bool ok = false;
    if (options->command == COMMAND_SWEEP) {
        interrupt_install();
        ok = sweep_run(&source, &options->sweep, &options->outputs, listener, error);
    } else {
        ok = as_calibrate(&source, options->can, options->measurements, listener, error);
    }
    return ok && (printer.write_errno == 0 ||
                  as_fail(error, AS_FAILED, "cannot write to standard output: %s",
                          strerror(printer.write_errno)));
}
