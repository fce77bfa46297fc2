// Reads the rows of a table of poses, as robots, their planners and spreadsheets write it.
#pragma once

#include "sim/paths/path_job.h"

// Leaves the file at the line to blame.
bool poses_read(PathJob *job, TableFile *file, AsError *error);
