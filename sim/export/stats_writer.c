#include "sim/export/stats_writer.h"

#include "sim/base/error.h"
#include "sim/measure/figure_tree.h"

char *stats_text(const Result *result, AsError *error) {
    json_t *tree = figure_tree(result, error);
    char *text = tree ? json_dumps(tree, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    if (tree && !text) {
        as_fail(error, AS_FAILED, "cannot encode the statistics");
    }
    json_decref(tree);
    return text;
}

bool write_stats_json(const Result *result, FILE *stream, AsError *error) {
    char *text = stats_text(result, error);
    if (!text) {
        return false;
    }
    (void)fprintf(stream, "%s\n", text);
    free(text);
    return true;
}
