// The columns that a table of poses may have, and the headings that mean them.
#pragma once

#include "sim/io/table/header.h"

// The parts of one orientation follow each other.
typedef enum PoseColumn {
    POSE_TIME,
    POSE_NANOSECONDS,
    POSE_X,
    POSE_Y,
    POSE_Z,
    POSE_TRIGGER,
    POSE_SPEED,
    POSE_FLOW,
    POSE_ROLL,
    POSE_PITCH,
    POSE_YAW,
    POSE_DX,
    POSE_NX = POSE_DX + 3,
    POSE_W = POSE_NX + 3,
    POSE_A = POSE_W + 3,
    POSE_RX = POSE_A + 3,
    POSE_QW = POSE_RX + 3,
    POSE_Q0 = POSE_QW + 4, // to q5: four of these are a quaternion, and more are a robot's joints
    POSE_UNKNOWN = POSE_Q0 + 6, // sounds like an orientation, of no kind that is read
    POSE_COLUMNS
} PoseColumn;

// The `words` of a time's heading.
enum {
    CLOCK_OF_SCENE,
    CLOCK_OF_MACHINE,
    CLOCK_IN_TWO_COLUMNS // a machine's, in seconds and nanoseconds
};

extern const TableDef pose_table_def;
