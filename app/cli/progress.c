#include "app/cli/progress.h"

#include "sim/measure/frame_times.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define INTERVAL_S 0.25
#define CLEAR_LINE "\r\033[K"

Progress progress_start(void) {
    return (Progress){.is_watched = isatty(STDERR_FILENO),
                      .start_s = monotonic_seconds(),
                      .interval_s = INTERVAL_S};
}

double progress_elapsed_s(const Progress *progress) {
    return monotonic_seconds() - progress->start_s;
}

void progress_show(Progress *progress, const char *format, ...) {
    if (!progress->is_watched ||
        progress_elapsed_s(progress) < progress->shown_s + progress->interval_s) {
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
