#include "app/cli/progress.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define INTERVAL_S 0.1 // between showings, and before the first
#define CLEAR_LINE "\r\033[K"

Progress progress_start(void) {
    return (Progress){.is_watched = isatty(STDERR_FILENO), .start_s = monotonic_seconds()};
}

double progress_elapsed_s(const Progress *progress) {
    return monotonic_seconds() - progress->start_s;
}

void progress_show(Progress *progress, const char *format, ...) {
    if (!progress->is_watched || progress_elapsed_s(progress) < progress->shown_s + INTERVAL_S) {
        return;
    }
    (void)fputs(CLEAR_LINE, stderr);
    va_list values;
    va_start(values, format);
    (void)vfprintf(stderr, format, values);
    va_end(values);
    progress->is_showing = true;
    progress->shown_s = progress_elapsed_s(progress);
}

void progress_clear(Progress *progress) {
    if (progress->is_showing) {
        (void)fputs(CLEAR_LINE, stderr);
        progress->is_showing = false;
    }
}

void progress_report_task(void *progress, const char *task, double done) {
    Progress *line = progress;
    if (done >= 1) {
        progress_clear(line);
        *line = (Progress){0};
    } else if (line->start_s == 0) {
        *line = progress_start();
    } else if (done > 0) {
        progress_show(line, "%s (%.0f %%), %.0f s left", task, 100 * done,
                      progress_elapsed_s(line) * (1 - done) / done);
    } else {
        progress_show(line, "%s", task);
    }
}

void progress_show_run(Progress *progress, const AsRun *run) {
    const uint64_t frames = run_frames(run), limit = run->outputs.frame_limit;
    const double expected = limit == AS_NO_FRAME_LIMIT
                                ? as_sim_stop_time(run->sim) * AS_FRAMES_PER_SECOND
                                : (double)limit;
    const double share = (double)frames / expected;
    if (share > 0 && share < 1) {
        progress_show(progress, "frame %" PRIu64 " of %.0f (%.0f %%), %.0f s left", frames,
                      expected, 100 * share, progress_elapsed_s(progress) * (1 - share) / share);
    } else {
        progress_show(progress, "frame %" PRIu64 ", %" PRIu64 " still in the air%s", frames,
                      as_sim_totals(run->sim).particles.airborne,
                      as_sim_is_flowing(run->sim) ? ", and paint is running" : "");
    }
}

void progress_tell_backend(const AsRun *run) {
    char text[300];
    if (run_explain_backend(run, text, sizeof text)) {
        (void)fprintf(stderr, "aerosol_sim: %s\n", text);
    }
}
