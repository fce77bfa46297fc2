// A steered can's latest order: where it goes, by when, and whether it sprays. The engine takes
// rows for good, so they are made a frame at a time, and a new order can replace the rest of one.
#pragma once

#include "sim/sim.h"

// The can waits at `to` from then on, and keeps its trigger.
typedef struct Move {
    AsPathRow from, to;
} Move;

AsPathRow move_row_at(const Move *move, double time_s);
bool move_is_over(const Move *move, double now_s); // it has arrived, and does not spray

// Gives the engine's can its rows for the frame that is next.
bool move_follow(const Move *move, AsSim *sim, int can, AsError *error);
