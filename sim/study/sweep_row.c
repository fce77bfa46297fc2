#include "sim/study/sweep_row.h"

#include "sim/base/error.h"
#include "sim/io/text.h"
#include "sim/measure/figure_tree.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each column is a key of the tree of figures. `lead` is the surface that the job is about.
static const struct {
    const char *name, *key;
} columns[] = {
    {"transfer_efficiency", "transfer_efficiency"},
    {"transfer_efficiency_error", "transfer_efficiency_error"},
    {"mean_um", "lead.gauge.mean_um"},
    {"std_um", "lead.gauge.std_um"},
    {"min_um", "lead.gauge.min_um"},
    {"max_um", "lead.gauge.max_um"},
    {"noise_um", "lead.gauge.noise_um"},
    {"share_under", "lead.gauge.spec.under"},
    {"share_within", "lead.gauge.spec.within"},
    {"share_over", "lead.gauge.spec.over"},
    {"width_cm", "lead.pattern.width_cm"},
    {"length_cm", "lead.pattern.length_cm"},
    {"used_g", "paint.used_g"},
    {"wasted_g", "paint.wasted_g"},
    {"outside_g", "paint.outside_g"},
    {"solvent_g", "paint.solvent_g"},
    {"used_g_m2", "lead.paint.used_g_m2"},
    {"dry_g_m2", "lead.gauge.dry_g_m2"},
    {"overlap", "lead.pattern.overlap"},
    {"part_efficiency", "lead.part.transfer_efficiency"},
    {"time_s", "time_s"},
    {"job_efficiency", "job.transfer_efficiency"},
    {"job_wasted_g", "job.wasted_g"},
    {"job_share_within", "job.spec.within"},
    {"cycle_s", "job.cycle_s"},
    {"used_ml", "paint.used_ml"},
};
static_assert(COUNT_OF(columns) <= MAX_SWEEP_FIGURES, "a row must hold them all");

// The paper, or if that is only a backdrop, the leading part on its thicker side.
static json_t *lead_json(const Result *result, json_t *tree) {
    const AsScene *scene = result->scene;
    const int number = leading_part(scene);
    json_t *part = number >= 0
                       ? json_object_get(json_object_get(tree, "parts"), scene->parts[number].name)
                       : NULL;
    json_t *surface = tree;
    const char *gauge = "gauge";
    if (paper_is_backdrop(scene)) {
        const PartStats *stats = &result->parts[number];
        const char *side = part_leading_readings(stats) == &stats->back ? "back" : "front";
        surface = part;
        gauge = stats->has_sides ? side : gauge;
    }
    return json_pack("{sO* sO* sO* sO*}", "gauge", json_object_get(surface, gauge), "pattern",
                     json_object_get(surface, "pattern"), "paint",
                     json_object_get(surface, "paint"), "part", part);
}

double sweep_figure(const SweepRow *row, const char *column) {
    for (int i = 0; i < COUNT_OF(columns); i++) {
        if (strcmp(column, columns[i].name) == 0) {
            return row->figures[i];
        }
    }
    return NAN;
}

bool sweep_row_take(const Result *result, SweepRow *row, AsError *error) {
    json_t *tree = figure_tree(result, error);
    if (!tree) {
        return false;
    }
    const bool has_lead = json_object_set_new(tree, "lead", lead_json(result, tree)) == 0;
    for (int i = 0; i < COUNT_OF(columns); i++) {
        row->figures[i] = figure_number(figure_find(tree, columns[i].key));
    }
    row->hash = strtoull(json_string_value(json_object_get(tree, "hash")), NULL, 16);
    json_decref(tree);
    row->spec = result->scene->film;
    row->is_illustrative = !scene_is_calibrated(result->scene);
    row->why_incomplete = result->why_incomplete;
    Warnings warnings = result->warnings;
    if (result->film.withheld && !paper_is_backdrop(result->scene)) {
        warnings_add(&warnings, "some figures are withheld: %s", result->film.withheld);
    }
    char lines[sizeof warnings.messages] = "";
    for (int i = 0; i < warnings.count; i++) {
        text_append(lines, sizeof lines, "%s%s", i > 0 ? "\n" : "", warnings.messages[i]);
    }
    row->warnings = has_lead ? strdup(lines) : NULL;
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
    for (int figure = 0; figure < COUNT_OF(columns); figure++) {
        write_cell(columns[figure].name, stream);
    }
    (void)fputs("illustrative,warnings,hash,complete\n", stream);
}

void sweep_write_row(const SweepPlan *plan, const SweepRow *row, FILE *stream) {
    for (int axis = 0; axis < plan->axis_count; axis++) {
        write_cell(sweep_value(plan, row->run, axis), stream);
    }
    for (int figure = 0; figure < COUNT_OF(columns); figure++) {
        if (isfinite(row->figures[figure])) {
            (void)fprintf(stream, "%.6g", row->figures[figure]);
        }
        (void)fputc(',', stream);
    }
    write_cell(row->is_illustrative ? "1" : "0", stream);
    write_cell(row->warnings, stream);
    (void)fprintf(stream, "%016" PRIx64 ",%d\n", row->hash, !row->why_incomplete);
}
