// What figures.h gives of a run: its figures and its files.
#include "app/run/run.h"
#include "sim/base/error.h"
#include "sim/export/stats_writer.h"
#include "sim/io/c_locale.h"
#include "sim/measure/figure_tree.h"

// Lists what there is at the last part of the key that leads somewhere.
static void refuse_key(json_t *tree, const char *key, AsError *error) {
    as_fail(error, AS_BAD_INPUT, "\"%.200s\" is not the key of a number", key);
    char known[256] = "";
    text_append(known, sizeof known, "%s", key);
    while (*known && !json_is_object(figure_find(tree, known))) {
        *(strrchr(known, '.') ? strrchr(known, '.') : known) = '\0';
    }
    text_append(error->message, sizeof error->message, "; %s has", *known ? known : "the top");
    const char *name = NULL;
    json_t *figure = NULL, *parent = *known ? (json_t *)figure_find(tree, known) : tree;
    json_object_foreach (parent, name, figure) {
        text_append(error->message, sizeof error->message, " %s", name);
    }
}

bool as_run_figure(AsRun *run, const char *key, double *value, AsError *error) {
    IN_C_LOCALE;
    json_t *tree = run_measure(run, error) ? figure_tree(&run->result, error) : NULL;
    if (!tree) {
        return false;
    }
    const json_t *figure = figure_find(tree, key);
    const bool is_number =
        json_is_number(figure) || json_is_boolean(figure) || json_is_null(figure);
    *value = figure_number(figure);
    if (!is_number) {
        refuse_key(tree, key, error);
    }
    json_decref(tree);
    return is_number;
}

char *as_run_figures_json(AsRun *run, AsError *error) {
    IN_C_LOCALE;
    return run_measure(run, error) ? stats_text(&run->result, error) : NULL;
}

static bool write_own(AsRun *run, int kind, AsError *error) {
    run->is_written[kind] = true;
    const bool ok = run_measure(run, error) &&
                    outputs_write(&run->outputs, kind, &run->result, &run->streams, error);
    run->lost_output = run->lost_output || !ok;
    return ok;
}

bool as_run_write_outputs(AsRun *run, AsError *error) {
    IN_C_LOCALE;
    bool ok = run_measure(run, error);
    for (int i = 0; ok && i < 2 * MAX_OUTPUT_KINDS; i++) {
        const int kind = i % MAX_OUTPUT_KINDS;
        const bool is_its_turn = output_kinds[kind].is_last == (i >= MAX_OUTPUT_KINDS);
        ok = !is_its_turn || !run->outputs.files[kind] || run->is_written[kind] ||
             write_own(run, kind, error);
    }
    return ok;
}

bool as_run_write(AsRun *run, const char *kind, const char *file, AsError *error) {
    IN_C_LOCALE;
    Outputs single = {0};
    if (!outputs_add(&single, (AsOutput){kind, file}, error)) {
        return false;
    }
    const int number = output_kind_find(kind);
    const char *own = run->outputs.files[number];
    if (output_format(number, file)->finish) {
        return own && strcmp(own, file) == 0 && !run->is_written[number]
                   ? write_own(run, number, error)
                   : as_fail(error, AS_BAD_INPUT,
                             "%.600s grows with the run, so it must be among the outputs of the "
                             "run's definition, and is written once",
                             file);
    }
    if (!(own && output_names_collide(own, file)) && outputs_include(&run->outputs, file)) {
        return as_fail(error, AS_BAD_INPUT, "%.600s is the file of another output", file);
    }
    return outputs_check(&single, run->scene, error) &&
           (!outputs_need_view(&single) ||
            view_open(&run->view, run->live.first, run->sim, error)) &&
           run_measure(run, error) &&
           outputs_write(&single, number, &run->result, &run->streams, error);
}
