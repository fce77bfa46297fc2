#include "app/cli/headless_loop.h"

#include "app/cli/progress.h"
#include "app/run/streams.h"

#include <inttypes.h>
#include <math.h>

static void show_progress(const Run *run, Progress *progress) {
    const double frames = (double)run->frames;
    const double expected = run->def.until_finished
                                ? as_sim_stop_time(run->sim) * AS_FRAMES_PER_SECOND
                                : (double)run->def.frame_limit;
    if (frames < expected) {
        progress_show(progress, "frame %" PRIu64 " of %.0f (%.0f %%), %.0f s left", run->frames,
                      expected, 100 * frames / expected,
                      progress_elapsed_s(progress) * (expected - frames) / frames);
    } else {
        progress_show(progress, "frame %" PRIu64 ", %" PRIu64 " still in the air", run->frames,
                      as_sim_totals(run->sim).particles.airborne);
    }
}

void headless_skip_idle(Run *run) {
    const Streams *streams = run->def.streams;
    if (streams && (streams->video || streams->series)) {
        return;
    }
    // The last frame before the end, or before a timed change, is left to an ordinary step.
    const double now = (double)as_sim_info(run->sim).frame;
    double frames = (double)(run->def.frame_limit - run->frames);
    if (run->scene->has_changes_ahead) {
        frames = fmin(frames, (double)run->scene->next_change_frame - now);
    } else if (run->def.until_finished) {
        frames = fmin(frames, floor(as_sim_stop_time(run->sim) * AS_FRAMES_PER_SECOND) - now);
    }
    run->frames += frames > 1 ? as_sim_skip(run->sim, (uint64_t)fmin(frames - 1, 0x1p52)) : 0;
}

bool headless_loop(Run *run, bool draw, AsError *error) {
    Progress progress = progress_start();
    bool ok = true;
    while (ok && !run_is_over(run)) {
        if (!draw) {
            headless_skip_idle(run);
        }
        ok = run_step(run, draw, error);
        if (ok && progress.is_watched) {
            show_progress(run, &progress);
        }
    }
    progress_clear(&progress);
    return ok;
}
