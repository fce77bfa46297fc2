#include "sim/study/sweep_row.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const column_names[SWEEP_FIGURES] = {
    [SWEEP_EFFICIENCY] = "transfer_efficiency",
    [SWEEP_EFFICIENCY_ERROR] = "transfer_efficiency_error",
    [SWEEP_MEAN] = "mean_um",
    [SWEEP_STD] = "std_um",
    [SWEEP_MIN] = "min_um",
    [SWEEP_MAX] = "max_um",
    [SWEEP_NOISE] = "noise_um",
    [SWEEP_UNDER] = "share_under",
    [SWEEP_WITHIN] = "share_within",
    [SWEEP_OVER] = "share_over",
    [SWEEP_WIDTH] = "width_cm",
    [SWEEP_LENGTH] = "length_cm",
    [SWEEP_USED] = "used_g",
    [SWEEP_WASTED] = "wasted_g",
    [SWEEP_OUTSIDE] = "outside_g",
    [SWEEP_SOLVENT] = "solvent_g",
    [SWEEP_USED_PER_AREA] = "used_g_m2",
    [SWEEP_DRY_PER_AREA] = "dry_g_m2",
    [SWEEP_OVERLAP] = "overlap",
    [SWEEP_ON_PART] = "part_efficiency",
    [SWEEP_TIME] = "time_s",
    [SWEEP_JOB_EFFICIENCY] = "job_efficiency",
    [SWEEP_JOB_WASTED] = "job_wasted_g",
};

static void take_figures(const Run *run, double *figures) {
    const AsTotals totals = as_sim_totals(run->sim);
    const FilmStats *film = &run->film;
    const bool of_part = paper_is_backdrop(run->scene);
    const PartStats *part = &run->parts[leading_part(run->scene)];
    const Readings *readings = of_part ? part_leading_readings(part) : &film->readings;
    figures[SWEEP_EFFICIENCY] = totals.transfer_efficiency;
    figures[SWEEP_EFFICIENCY_ERROR] = totals.transfer_efficiency_error;
    figures[SWEEP_MEAN] = readings->mean_um;
    figures[SWEEP_STD] = readings->film.std_um;
    figures[SWEEP_MIN] = readings->film.min_um;
    figures[SWEEP_MAX] = readings->film.max_um;
    figures[SWEEP_NOISE] = readings->noise_um;
    figures[SWEEP_UNDER] = readings->film.under;
    figures[SWEEP_WITHIN] = readings->film.within;
    figures[SWEEP_OVER] = readings->film.over;
    figures[SWEEP_WIDTH] = 100 * (of_part ? part->pattern.width : film->pattern.width);
    figures[SWEEP_LENGTH] = 100 * (of_part ? part->pattern.length : film->pattern.length);
    figures[SWEEP_USED] = film->used_g;
    figures[SWEEP_WASTED] = film->wasted_g;
    figures[SWEEP_OUTSIDE] = film->outside_g;
    figures[SWEEP_SOLVENT] = film->solvent_g;
    figures[SWEEP_USED_PER_AREA] = of_part ? NAN : film->used_g_m2;
    figures[SWEEP_DRY_PER_AREA] = readings->dry_g_m2;
    figures[SWEEP_OVERLAP] = of_part ? part->pattern.overlap : film->overlap;
    figures[SWEEP_ON_PART] = run->scene->def.part_count > 0 ? part->transfer_efficiency : NAN;
    figures[SWEEP_JOB_EFFICIENCY] = film->job.efficiency;
    figures[SWEEP_JOB_WASTED] = film->job.wasted_g;
    figures[SWEEP_TIME] = run_time_s(run);
}

bool sweep_row_take(Run *run, SweepRow *row, AsError *error) {
    take_figures(run, row->figures);
    row->spec = run->scene->film;
    row->is_illustrative = !scene_is_calibrated(run->scene);
    row->why_incomplete = run_why_incomplete(run);
    if (!as_sim_hash(run->sim, &row->hash, error)) {
        return false;
    }
    if (run->film.withheld && !paper_is_backdrop(run->scene)) {
        warnings_add(&run->warnings, "some figures are withheld: %s", run->film.withheld);
    }
    char lines[sizeof run->warnings.messages] = "";
    for (int i = 0; i < run->warnings.count; i++) {
        text_append(lines, sizeof lines, "%s%s", i > 0 ? "\n" : "", run->warnings.messages[i]);
    }
    row->warnings = strdup(lines);
    return row->warnings || as_fail(error, AS_FAILED, "out of memory");
}

// A row stays one line, and only a number may start as a spreadsheet's formula does.
static void write_cell(const char *text, FILE *stream) {
    double number = 0;
    const bool needs_mark = strspn(text, "=+-@") > 0 && !text_to_real(text, &number);
    const char *quote = needs_mark || strpbrk(text, ",;\"#") ? "\"" : "";
    (void)fprintf(stream, "%s%s", quote, needs_mark ? "'" : "");
    for (; *text; text++) {
        if (*text == '\n' || *text == '\r') {
            (void)fputs(" | ", stream);
        } else {
            (void)fprintf(stream, *text == '"' ? "%c\"" : "%c", *text);
        }
    }
    (void)fprintf(stream, "%s,", quote);
}

void sweep_write_header(const SweepPlan *plan, FILE *stream) {
    for (int axis = 0; axis < plan->axis_count; axis++) {
        write_cell(plan->axes[axis].key, stream);
    }
    for (SweepFigure figure = 0; figure < SWEEP_FIGURES; figure++) {
        write_cell(column_names[figure], stream);
    }
    (void)fputs("illustrative,warnings,hash,complete\n", stream);
}

void sweep_write_row(const SweepPlan *plan, const SweepRow *row, FILE *stream) {
    for (int axis = 0; axis < plan->axis_count; axis++) {
        write_cell(sweep_value(plan, row->run, axis), stream);
    }
    for (SweepFigure figure = 0; figure < SWEEP_FIGURES; figure++) {
        if (isfinite(row->figures[figure])) {
            (void)fprintf(stream, "%.6g", row->figures[figure]);
        }
        (void)fputc(',', stream);
    }
    write_cell(row->is_illustrative ? "1" : "0", stream);
    write_cell(row->warnings, stream);
    (void)fprintf(stream, "%016" PRIx64 ",%d\n", row->hash, !row->why_incomplete);
}
