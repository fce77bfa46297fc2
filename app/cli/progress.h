// One line of progress on standard error, if that is a terminal.
#pragma once

#include <stdbool.h>

typedef struct Progress {
    bool is_watched, is_showing;
    double start_s, shown_s;
    double interval_s; // between showings, and before the first
} Progress;

Progress progress_start(void);
double progress_elapsed_s(const Progress *progress);

// Replaces the line, a few times a second at most.
__attribute__((format(printf, 2, 3))) void progress_show(Progress *progress, const char *format,
                                                         ...);
void progress_clear(Progress *progress); // before anything else is printed
