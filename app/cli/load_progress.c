#include "app/cli/load_progress.h"

#include "app/cli/progress.h"

#define INTERVAL_S 0.1

void load_progress(const char *task, double share) {
    static Progress progress; // zero between loads; static, as there is one terminal
    if (share >= 1) {
        progress_clear(&progress);
        progress = (Progress){0};
    } else if (progress.interval_s == 0) {
        progress = progress_start();
        progress.interval_s = INTERVAL_S;
    } else {
        progress_show(&progress, "%s (%.0f %%)", task, 100 * share);
    }
}
