// What the readers of path files are given, and the rows that they gather.
#pragma once

#include "sim/io/table/file.h"
#include "sim/io/warnings.h"
#include "sim/paths/orientation.h"
#include "sim/paths/path_settings.h"

// A row in the file's frame, in metres and on the scene's clock. What a file does not have is NaN,
// in all of its rows.
typedef struct Waypoint {
    double time_s;
    AsVector position;
    Orientation tool;
    bool trigger;
    double roll_deg, flow_g_s;
} Waypoint;

typedef struct PathJob {
    const char *name; // of the file
    const PathSettings *settings;
    const AsPaperDef *paper;
    const AsCanDef *can;
    Warnings *warnings;

    // The rows so far, in the scene. The last three are NULL if the file has none.
    AsPathRow *rows;
    AsVector *fans;
    double *rolls_deg, *flows_g_s;
    size_t count, row_room, fan_room, roll_room, flow_room;
    bool uses_standoff;
} PathJob;

Waypoint waypoint_at(double time_s, AsVector position, bool trigger); // with nothing else

// Places the point by the settings. Without an aim, it takes the can's direction.
bool path_job_add(PathJob *job, const Waypoint *point, AsError *error);

bool path_refuse_length(AsError *error); // for a path of more than AS_MAX_PATH_ROWS
