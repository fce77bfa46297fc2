#include "sim/paths/path_reader.h"

#include "sim/base/error.h"
#include "sim/io/origin.h"
#include "sim/paths/gcode/reader.h"
#include "sim/paths/poses/reader.h"

#include <stdlib.h>

// The roll that the file or the can states turns the fan on from where the tool holds it.
static bool roll_with_tool(PathJob *job, AsError *error) {
    double *rolls_deg = malloc(job->count * sizeof *rolls_deg);
    if (!rolls_deg) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    rolls_from_fans(job->rows, job->count, job->paper, job->fans, FAN_ENDS_DIFFER, rolls_deg);
    for (size_t row = 0; row < job->count; row++) {
        rolls_deg[row] += job->rolls_deg ? job->rolls_deg[row] : job->can->roll_deg;
    }
    free(job->rolls_deg);
    job->rolls_deg = rolls_deg;
    return true;
}

static void stand_off(const PathJob *job) {
    for (AsPathRow *row = job->rows; row < job->rows + job->count; row++) {
        row->position =
            as_vector_mix(row->position, 1, as_vector_unit(row->direction, row->direction),
                          -job->settings->standoff);
    }
}

static bool read_rows(PathJob *job, TableFile *lines, AsError *error) {
    const PathFormat format = job->settings->format;
    const bool is_gcode =
        format == FORMAT_AUTO ? gcode_is_likely(job->name, lines) : format >= FORMAT_GCODE;
    return is_gcode ? gcode_read(job, lines, error) : poses_read(job, lines, error);
}

bool path_read(FILE *stream, const char *file, const PathSettings *settings,
               const AsPaperDef *paper, AsCanDef *can, Warnings *warnings, AsError *error) {
    PathJob job = {
        .name = file, .settings = settings, .paper = paper, .can = can, .warnings = warnings};
    TableFile lines;
    const bool ok = table_file_open(&lines, stream, error) && read_rows(&job, &lines, error) &&
                    (!job.fans || roll_with_tool(&job, error));
    table_file_close(&lines);
    free(job.fans);
    if (!ok) {
        free(job.rows);
        free(job.rolls_deg);
        free(job.flows_g_s);
        return blame_origin((Origin){file, lines.line}, error);
    }
    if (!job.uses_standoff && settings->is_on_surface) {
        stand_off(&job);
    } else if (!job.uses_standoff && settings->standoff != DEFAULT_TRACING.standoff) {
        warnings_add(warnings, "%s says where the nozzle is, so standoff is ignored",
                     input_name_to_show(file));
    }
    can->path = job.rows;
    can->path_roll_deg = job.rolls_deg;
    can->path_flow_g_s = job.flows_g_s;
    can->path_rows = job.count;
    return true;
}
