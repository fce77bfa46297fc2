// Works out what a table of poses holds, and where: from its header, or else from path_format.
// Where neither settles it, the table is refused with the setting that would.
#pragma once

#include "sim/paths/path_settings.h"
#include "sim/paths/poses/columns.h"

// How the columns of an orientation are read.
typedef enum Turn {
    TURN_NONE,
    TURN_AIM,
    TURN_NORMAL,    // of a surface, on which the position lies
    TURN_ABOUT_XYZ, // about the fixed x, then y, then z
    TURN_ABOUT_ZYX, // the same turns, listed the other way round
    TURN_VECTOR,    // about the vector, by its length
    TURN_W_FIRST,   // a quaternion
    TURN_W_LAST,
    TURN_UNDECIDED
} Turn;

typedef struct PoseLayout {
    TableHeader header; // with only the columns that are used, and the units that are taken
    Turn turn;
    PoseColumn first_of_turn;
    bool has_header;
    bool speed_is_to_row; // and not from it

    // Units that neither the file nor a setting states, which its numbers have to bear out.
    bool assumes_m, assumes_mm, assumes_deg, assumes_speed_unit;
} PoseLayout;

// Leaves the file before its first row, or at the line to blame.
bool pose_layout_find(TableFile *file, const PathSettings *settings, PoseLayout *layout,
                      AsError *error);
