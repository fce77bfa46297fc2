#include "app/run/studies/sweep.h"

#include "app/report/sweep_report.h"
#include "app/run/run.h"
#include "app/run/studies/listener.h"
#include "sim/io/c_locale.h"
#include "sim/io/memory_text.h"
#include "sim/io/output_file.h"
#include "sim/io/task_progress.h"
#include "sim/study/sweep_scenes.h"

#include <math.h>
#include <string.h>

typedef struct Sweep {
    const SweepPlan *plan;
    const Outputs *outputs;
    AsListener listener;
    AsTaskProgress progress;
    SweepScenes scenes;
    int start, end; // the runs of this slice
    SweepRow *rows;
    int done;
    bool has_named_backend;
} Sweep;

// A trial start finds what only the back end can: too little memory, or no GPU.
static bool check_start(Sweep *sweep, const AsScene *scene, AsError *error) {
    AsRun *run = as_run_create(scene, NULL, error);
    if (!run) {
        return false;
    }
    const bool ends =
        sweep->outputs->frame_limit != AS_NO_FRAME_LIMIT || isfinite(as_sim_stop_time(run->sim));
    char note[300];
    if (ends && !sweep->has_named_backend && run_explain_backend(run, note, sizeof note)) {
        say(sweep->listener, AS_SAYING_NOTE, note);
        sweep->has_named_backend = true;
    }
    as_run_destroy(run);
    return ends || as_fail(error, AS_BAD_INPUT,
                           "the sweep would run for ever, because a can never stops; give every "
                           "can a stop_s or a path, or use --frames N");
}

static void report_run(const Sweep *sweep, const char *task, int index, int count, double done) {
    char text[64] = "";
    text_append(text, sizeof text, "%s %d of %d", task, index + 1, count);
    task_report(sweep->progress, text, done);
}

// Other slices' runs are checked too, so that a mistake stops every job at once.
static bool check_runs(Sweep *sweep, AsError *error) {
    const int count = sweep_run_count(sweep->plan);
    for (int i = 0; i < count && !task_must_stop(sweep->progress); i++) {
        report_run(sweep, "checking run", i, count, NAN);
        const AsScene *scene = sweep_scene_load(&sweep->scenes, i, error);
        if (scene && !outputs_check(sweep->outputs, scene, error)) {
            return false;
        }
        const bool is_ours = i >= sweep->start && i < sweep->end;
        const bool ok = scene && (!is_ours || check_start(sweep, scene, error));
        if (!ok) {
            return sweep_blame(sweep->plan, i, error);
        }
    }
    return true;
}

static bool watch_run(void *context, AsRun *run) {
    const Sweep *sweep = context;
    const int count = sweep->end - sweep->start;
    const double frames = sweep->outputs->frame_limit == AS_NO_FRAME_LIMIT
                              ? (as_sim_stop_time(run->sim) + 1) * AS_FRAMES_PER_SECOND
                              : (double)sweep->outputs->frame_limit;
    const double share = fmin(0.999, (double)(run_frames(run) + 1) / frames);
    report_run(sweep, "run", sweep->done, count, (sweep->done + share) / count);
    return !task_must_stop(sweep->progress);
}

// NULL is the header.
static bool say_row(const Sweep *sweep, const SweepRow *row, AsError *error) {
    MemoryText line;
    bool ok = memory_text_open(&line, error);
    if (ok && row) {
        sweep_write_row(sweep->plan, row, line.stream);
    } else if (ok) {
        sweep_write_header(sweep->plan, line.stream);
    }
    ok = ok && memory_text_flush(&line, error);
    if (ok) {
        say(sweep->listener, row ? AS_SAYING_TEXT : AS_SAYING_HEADER, line.text);
    }
    memory_text_free(&line);
    return ok;
}

// A run that is cut short leaves no row.
static bool finish_run(Sweep *sweep, AsRun *run, SweepRow *row, AsError *error) {
    if (!as_run_to_end(run, watch_run, sweep, error)) {
        return false;
    }
    if (run->was_interrupted) {
        return true;
    }
    if (!run_measure(run, error) || !sweep_row_take(&run->result, row, error)) {
        return false;
    }
    sweep->done++;
    return say_row(sweep, row, error);
}

static bool make_row(Sweep *sweep, AsError *error) {
    SweepRow *row = &sweep->rows[sweep->done];
    row->run = sweep->start + sweep->done;
    const AsRunDef def = {.frame_limit = sweep->outputs->frame_limit};
    const AsScene *scene = sweep_scene_load(&sweep->scenes, row->run, error);
    AsRun *run = scene ? as_run_create(scene, &def, error) : NULL;
    const bool ok =
        (run && finish_run(sweep, run, row, error)) || sweep_blame(sweep->plan, row->run, error);
    as_run_destroy(run);
    return ok;
}

static bool make_rows(Sweep *sweep, AsError *error) {
    task_report(sweep->progress, "checking", 1);
    sweep->scenes.source.progress.report = NULL; // from here on, the sweep is the one task
    bool ok = say_row(sweep, NULL, error);
    while (ok && sweep->start + sweep->done < sweep->end && !task_must_stop(sweep->progress)) {
        ok = make_row(sweep, error);
    }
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
    const int stride = sweep_stride(sweep->plan, axis);
    bool was_compared = false;
    for (int i = stride; i < sweep->done; i++) {
        if (sweep_value_index(sweep->plan, sweep->rows[i].run, axis) > 0) {
            if (!have_same_result(&sweep->rows[i], &sweep->rows[i - stride])) {
                return false;
            }
            was_compared = true;
        }
    }
    return was_compared;
}

static Warnings sweep_warnings(const Sweep *sweep) {
    const SweepPlan *plan = sweep->plan;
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
        char text[600] = "";
        text_append(text, sizeof text, "%d of %d rows have warnings, such as: %.*s", count,
                    sweep->done, (int)strcspn(first->warnings, "\n"), first->warnings);
        say(sweep->listener, AS_SAYING_WARNING, text);
    }
}

static bool write_page(Sweep *sweep, const Warnings *warnings, AsError *error) {
    const char *name = outputs_file(sweep->outputs, "report");
    if (!name || sweep->done == 0) {
        return true;
    }
    OutputFile file;
    if (!output_file_open(&file, name, error)) {
        return false;
    }
    const SweepResults results = {sweep->plan, sweep->rows, sweep->done};
    if (!sweep_write_report(&results, &sweep->scenes, warnings, file.stream, error)) {
        output_file_discard(&file);
        return false;
    }
    return output_file_commit(&file, error);
}

// The rows that a failure leaves still get their report.
static bool run_and_report(Sweep *sweep, AsError *error) {
    const bool ok = make_rows(sweep, error);
    const Warnings warnings = sweep_warnings(sweep);
    tell_of_row_warnings(sweep);
    say_warnings(sweep->listener, &warnings);
    AsError second_error;
    return write_page(sweep, &warnings, ok ? error : &second_error) && ok;
}

bool sweep_run(const AsSceneSource *source, const SweepPlan *plan, const Outputs *outputs,
               AsListener listener, AsError *error) {
    Sweep sweep = {plan,
                   outputs,
                   listener,
                   source->progress,
                   .start = sweep_slice_start(plan),
                   .end = sweep_slice_end(plan)};
    sweep.rows = calloc((size_t)(sweep.end - sweep.start) + 1, sizeof *sweep.rows);
    if (!sweep.rows) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    const bool ok = sweep_scenes_open(&sweep.scenes, plan, source, error) &&
                    check_runs(&sweep, error) && run_and_report(&sweep, error);
    task_report(sweep.progress, "sweeping", 1);
    sweep_scenes_close(&sweep.scenes);
    for (int i = 0; i < sweep.done; i++) {
        free(sweep.rows[i].warnings);
    }
    free(sweep.rows);
    return ok;
}

bool as_sweep(const AsSceneSource *source, const AsSweepDef *def, AsListener listener,
              AsError *error) {
    IN_C_LOCALE;
    SweepPlan plan = {0};
    Outputs outputs = {.frame_limit = def->frame_limit};
    bool ok = def->axis_count > 0 || as_fail(error, AS_BAD_INPUT, "a sweep needs a key to vary");
    for (int i = 0; ok && i < def->axis_count; i++) {
        ok = sweep_plan_add_axis(&plan, def->axes[i], error);
    }
    ok = ok && (!def->slice || sweep_plan_set_slice(&plan, def->slice, error)) &&
         (!def->report || outputs_add(&outputs, (AsOutput){"report", def->report}, error)) &&
         sweep_run(source, &plan, &outputs, listener, error);
    sweep_plan_free(&plan);
    return ok;
}
