// A brush profile: the dry film across one straight pass of a gun, as someone measured it. A file
// may hold passes from several distances, or at several speeds.
#pragma once

#include "sim/io/table/reader.h"

#define MAX_BRUSH_READINGS 20000
#define MAX_BRUSH_PASSES 4

typedef struct BrushReading {
    double distance, speed, position, film_um;
} BrushReading;

typedef struct BrushPass {
    double distance, speed;       // NaN if the file does not say
    const BrushReading *readings; // by rising position
    int count;
    int painted; // how many positions have a tenth of the peak or more
    double peak_um;
    double middle, width; // of the band that has a tenth of the peak, as far as it was measured
    double area_um_m;     // under the readings
} BrushPass;

typedef struct BrushProfile {
    BrushReading *readings;
    size_t count, room;
    BrushPass passes[MAX_BRUSH_PASSES];
    int pass_count;
} BrushProfile;

extern const TableDef brush_table;

// A visitor of that table's rows, which adds to a zeroed profile.
bool brush_profile_add_row(void *profile, const TableRow *row, AsError *error);

// Sorts the readings into passes, and refuses any that cannot be fitted.
bool brush_profile_finish(BrushProfile *profile, AsError *error);
