// The part is turned as a tool would be that, at rest, has the scene's axes.
#include "sim/paths/part_path.h"

#include "sim/base/error.h"
#include "sim/paths/orientation.h"
#include "sim/paths/path_reader.h"

#include <stdlib.h>

static bool follow_tool(const AsCanDef *tool, const AsPaperDef *paper, AsPartDef *part,
                        AsError *error) {
    AsPartRow *rows = calloc(tool->path_rows, sizeof *rows);
    AsVector *fans = calloc(tool->path_rows, sizeof *fans);
    if (!rows || !fans) {
        free(rows);
        free(fans);
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    fans_of_path(tool, paper, fans);
    for (size_t i = 0; i < tool->path_rows; i++) {
        const AsPathRow *row = &tool->path[i];
        const Quaternion turn =
            quaternion_from_orientation((Orientation){row->direction, fans[i]}, (Quaternion){0});
        rows[i] = (AsPartRow){row->time_s, row->position, turn};
    }
    free(fans);
    part->path = rows;
    part->path_rows = tool->path_rows;
    return true;
}

bool part_path_read(FILE *stream, const char *file, const PathSettings *settings, AsPartDef *part,
                    Warnings *warnings, AsError *error) {
    const AsPaperDef paper = as_sim_def_default(AS_MODEL_SPRAY).paper;
    AsCanDef tool = as_can_def_default(AS_MODEL_SPRAY);
    tool.direction = as_axis(2);
    const bool ok = path_read(stream, file, settings, &paper, &tool, warnings, error) &&
                    follow_tool(&tool, &paper, part, error);
    free((void *)tool.path);
    free((void *)tool.path_roll_deg);
    free((void *)tool.path_flow_g_s);
    return ok;
}
