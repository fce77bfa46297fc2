// One line of progress on standard error, if that is a terminal.
#pragma once

#include "app/run/run.h"

typedef struct Progress {
    bool is_watched, is_showing;
    double start_s, shown_s;
} Progress;

Progress progress_start(void);
double progress_elapsed_s(const Progress *progress);

// Replaces the line, a few times a second at most.
__attribute__((format(printf, 2, 3))) void progress_show(Progress *progress, const char *format,
                                                         ...);
void progress_clear(Progress *progress); // before anything else is printed

// For an AsTaskProgress, whose context is a zeroed Progress. A task that is over at once shows
// nothing.
void progress_report_task(void *progress, const char *task, double done);

void progress_show_run(Progress *progress, const AsRun *run);
void progress_tell_backend(const AsRun *run); // with the reason for it, unless it was named
