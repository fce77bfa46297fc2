#include "app/cli/sweep.h"

#include "app/cli/interrupt.h"
#include "app/cli/progress.h"
#include "app/report/sweep_report.h"
#include "app/window/messages.h"
#include "sim/base/error.h"
#include "sim/io/output_file.h"
#include "sim/study/sweep_scenes.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Sweep {
    const SweepDef *def;
    SweepScenes scenes;
    int start, end; // the runs of this slice
    SweepRow *rows;
    int done;
    Progress progress;
    bool has_named_backend;
    FILE *out;
} Sweep;

// A trial start finds what only the back end can: too little memory, or no GPU.
static bool check_start(Sweep *sweep, const AsScene *scene, AsError *error) {
    AsRun *run = as_run_create(scene, NULL, error);
    if (!run) {
        return false;
    }
    const bool ends =
        sweep->def->frames != AS_NO_FRAME_LIMIT || isfinite(as_sim_stop_time(run->sim));
    if (ends && *as_sim_info(run->sim).reason && !sweep->has_named_backend) {
        progress_clear(&sweep->progress);
        progress_tell_backend(run);
        sweep->has_named_backend = true;
    }
    as_run_destroy(run);
    return ends || as_fail(error, AS_BAD_INPUT,
                           "the sweep would run for ever, because a can never stops; give every "
                           "can a stop_s or a path, or use --frames N");
}

// Other slices' runs are checked too, so that a mistake stops every job at once.
static bool check_runs(Sweep *sweep, AsError *error) {
    const int count = sweep_run_count(sweep->def->plan);
    for (int i = 0; i < count; i++) {
        progress_show(&sweep->progress, "checking run %d of %d", i + 1, count);
        const AsScene *scene = sweep_scene_load(&sweep->scenes, i, error);
        if (scene && !outputs_check(sweep->def->outputs, scene, error)) {
            return false;
        }
        const bool is_ours = i >= sweep->start && i < sweep->end;
        const bool ok = scene && (!is_ours || check_start(sweep, scene, error));
        if (!ok) {
            return sweep_blame(sweep->def->plan, i, error);
        }
    }
    return true;
}

static bool watch_run(void *context, AsRun *run) {
    Sweep *sweep = context;
    const int count = sweep->end - sweep->start;
    const double frames = sweep->def->frames == AS_NO_FRAME_LIMIT
                              ? (as_sim_stop_time(run->sim) + 1) * AS_FRAMES_PER_SECOND
                              : (double)sweep->def->frames;
    const double share = (sweep->done + fmin(1, (double)(run_frames(run) + 1) / frames)) / count;
    progress_show(&sweep->progress, "run %d of %d (%.0f %%), %.0f s left", sweep->done + 1, count,
                  100 * share, progress_elapsed_s(&sweep->progress) * (1 - share) / share);
    return interrupt_signal() == 0;
}

static bool flush(const Sweep *sweep, AsError *error) {
    return (fflush(sweep->out) == 0 && !ferror(sweep->out)) ||
           as_fail(error, AS_FAILED, "cannot write to standard output: %s", strerror(errno));
}

// A run that is cut short leaves no row.
static bool finish_run(Sweep *sweep, AsRun *run, SweepRow *row, AsError *error) {
    if (!as_run_to_end(run, watch_run, sweep, error)) {
        return false;
    }
    if (interrupt_signal()) {
        return true;
    }
    if (!run_measure(run, error) || !sweep_row_take(&run->result, row, error)) {
        return false;
    }
    sweep->done++;
    progress_clear(&sweep->progress);
    sweep_write_row(sweep->def->plan, row, sweep->out);
    return true;
}

static bool make_row(Sweep *sweep, AsError *error) {
    SweepRow *row = &sweep->rows[sweep->done];
    row->run = sweep->start + sweep->done;
    const AsRunDef def = {.frame_limit = sweep->def->frames};
    const AsScene *scene = sweep_scene_load(&sweep->scenes, row->run, error);
    AsRun *run = scene ? as_run_create(scene, &def, error) : NULL;
    const bool ok = run && finish_run(sweep, run, row, error)
                        ? flush(sweep, error)
                        : sweep_blame(sweep->def->plan, row->run, error);
    as_run_destroy(run);
    return ok;
}

static bool make_rows(Sweep *sweep, AsError *error) {
    if (sweep->def->plan->slice <= 1) {
        sweep_write_header(sweep->def->plan, sweep->out);
    }
    bool ok = flush(sweep, error);
    progress_clear(&sweep->progress);
    sweep->progress = progress_start();
    while (ok && sweep->start + sweep->done < sweep->end && !interrupt_signal()) {
        ok = make_row(sweep, error);
    }
    progress_clear(&sweep->progress);
    return ok;
}

static bool have_same_result(const SweepRow *a, const SweepRow *b) {
    for (int figure = 0; figure < MAX_SWEEP_FIGURES; figure++) {
        const double x = a->figures[figure], y = b->figures[figure];
        if (x != y && !(isnan(x) && isnan(y))) {
            return false;
        }
    }
    return a->hash == b->hash;
}

// As with the position of a can that follows a path.
static bool had_no_effect(const Sweep *sweep, int axis) {
    const int stride = sweep_stride(sweep->def->plan, axis);
    bool was_compared = false;
    for (int i = stride; i < sweep->done; i++) {
        if (sweep_value_index(sweep->def->plan, sweep->rows[i].run, axis) > 0) {
            if (!have_same_result(&sweep->rows[i], &sweep->rows[i - stride])) {
                return false;
            }
            was_compared = true;
        }
    }
    return was_compared;
}

static Warnings sweep_warnings(const Sweep *sweep) {
    const SweepPlan *plan = sweep->def->plan;
    Warnings warnings = {0};
    if (sweep->start + sweep->done < sweep->end) {
        warnings_add(&warnings, "the sweep stopped after %d of %d runs", sweep->done,
                     sweep->end - sweep->start);
    }
    for (int axis = 0; axis < plan->axis_count; axis++) {
        if (had_no_effect(sweep, axis)) {
            warnings_add(&warnings, "%s made no difference to any result", plan->axes[axis].key);
        }
    }
    return warnings;
}

static void tell_of_row_warnings(const Sweep *sweep) {
    const SweepRow *first = NULL;
    int count = 0;
    for (const SweepRow *row = sweep->rows; row < sweep->rows + sweep->done; row++) {
        if (*row->warnings && count++ == 0) {
            first = row;
        }
    }
    if (first) {
        (void)fprintf(stderr, "aerosol_sim: warning: %d of %d rows have warnings, such as: %.*s\n",
                      count, sweep->done, (int)strcspn(first->warnings, "\n"), first->warnings);
    }
}

static bool write_page(Sweep *sweep, const Warnings *warnings, AsError *error) {
    const char *name = outputs_file(sweep->def->outputs, "report");
    if (!name || sweep->done == 0) {
        return true;
    }
    OutputFile file;
    if (!output_file_open(&file, name, error)) {
        return false;
    }
    const SweepResults results = {sweep->def->plan, sweep->rows, sweep->done};
    if (!sweep_write_report(&results, &sweep->scenes, warnings, file.stream, error)) {
        output_file_discard(&file);
        return false;
    }
    return output_file_commit(&file, error);
}

// The rows that a failure leaves still get their report.
static bool run_and_report(Sweep *sweep, AsError *error) {
    interrupt_install();
    const bool ok = make_rows(sweep, error);
    const Warnings warnings = sweep_warnings(sweep);
    tell_of_row_warnings(sweep);
    messages_print_warnings(&warnings, 0);
    AsError second_error;
    return write_page(sweep, &warnings, ok ? error : &second_error) && ok;
}

bool sweep_run(const SweepDef *def, FILE *out, AsError *error) {
    Sweep sweep = {.def = def,
                   .start = sweep_slice_start(def->plan),
                   .end = sweep_slice_end(def->plan),
                   .progress = progress_start(),
                   .out = out};
    sweep.rows = calloc((size_t)(sweep.end - sweep.start) + 1, sizeof *sweep.rows);
    if (!sweep.rows) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const bool ok = sweep_scenes_open(&sweep.scenes, def->plan, def->source, error) &&
                    check_runs(&sweep, error) && run_and_report(&sweep, error);
    progress_clear(&sweep.progress);
    sweep_scenes_close(&sweep.scenes);
    for (int i = 0; i < sweep.done; i++) {
        free(sweep.rows[i].warnings);
    }
    free(sweep.rows);
    return ok;
}
