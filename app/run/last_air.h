// The air of the last frame in which a can sprayed. A finished run has still air, so this is read
// when the spraying stops, and kept.
#pragma once

#include "render/air/obstacles.h"
#include "sim/export/air_vti.h"

// Start from a zeroed one.
typedef struct LastAir {
    bool is_wanted;
    double end_s; // of the run, at the latest
    AsObstacles obstacles;
    AsBounds region; // round the jets that were last seen spraying
    bool has_region;
    uint64_t emitted; // these two as of the step before
    bool was_spraying;
    bool is_kept; // nothing has been sprayed since the grid was read
    AirGrid grid;
} LastAir;

bool last_air_follow(LastAir *air, const Result *result, AsError *error); // after every step
// With nothing kept, this writes the air as it is now.
bool last_air_write(LastAir *air, const Result *result, FILE *stream, AsError *error);
void last_air_destroy(LastAir *air);
