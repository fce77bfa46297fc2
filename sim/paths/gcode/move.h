// What a G-code program does, step by step. Lengths are in mm, in the machine's axes.
#pragma once

#include "sim/base/vector.h"

typedef enum MoveKind {
    MOVE_RAPID,
    MOVE_FEED,
    MOVE_WAIT
} MoveKind;

typedef struct Move {
    AsVector from, to;
    double center[2], sweep; // of an arc, in its plane; anticlockwise, in radians. 0 is a line
    double feed;             // mm a minute, or 0 if the file has given none
    double wait;             // G4's time: in seconds, unless it is the P word
    double power;            // the latest S word, or NaN
    long line;
    MoveKind kind;
    uint8_t normal;   // the axis across an arc's plane
    uint8_t switches; // a bit for each TriggerRule's that is on
    bool wait_is_p;
    bool sprays; // once the trigger's rule is known
} Move;

typedef struct Program {
    Move *moves;
    size_t count, room;
    size_t rows;      // that the moves will take
    bool is_printers; // it has codes that only printers' firmware knows
    bool states_units;
} Program;

// Makes the move an arc about `offset` from its start, or with that radius if `offset` is NULL.
// A negative radius takes the long way. `move` has its ends and its normal.
bool move_bend(Move *move, bool is_clockwise, const AsVector *offset, double radius, double turns,
               AsError *error);

double move_length(const Move *move);
double move_steps(const Move *move); // straight ones, which stay within 0.005 mm of it
AsVector move_point(const Move *move, double share);
bool move_is_sideways(const Move *move); // it goes some way in x or y
